//! `input-format`: a description of a problem's valid inputs, which both checks and makes them.
//!
//! `parse` reads the notation into an `outline`. `compile` turns that into a `model`, and `links`
//! works out how its names depend on each other. `check` and `generate` both walk that model. They
//! keep what they have read or drawn in `values`, on which `evaluate` works out bounds and conditions.

mod check;
mod compile;
mod cursor;
mod distinct;
mod evaluate;
pub mod generate;
mod graph;
mod interval;
mod links;
pub mod model;
mod narrow;
pub mod outline;
mod parse;
pub mod split;
#[cfg(test)]
mod tests;
mod values;

pub use cursor::SyntaxError;
pub use model::Description;

use anyhow::Result;
use generate::{Inputs, Style};

const EXAMPLES: u64 = 3;

impl Description {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let mut description = compile::compile(&parse::parse(text)?, text)?;
        description.link();
        Ok(description)
    }

    /// A small input, which also shows that inputs can be made. `None` while a name has no bounds.
    pub fn with_example(self) -> Result<(Self, Option<String>)> {
        if self.unbounded_name().is_some() {
            return Ok((self, None));
        }
        let inputs = Inputs::new(self)?;
        let example =
            |seed| inputs.make(&Style::example(&inputs.description, seed)).map(|it| it.input);
        // The longest of a few shows the most.
        let example = (1..EXAMPLES)
            .filter_map(|seed| example(seed).ok())
            .chain([example(0)?])
            .max_by_key(Vec::len);
        inputs.check_size()?;
        Ok((inputs.description, example.map(|input| String::from_utf8_lossy(&input).into_owned())))
    }
}
