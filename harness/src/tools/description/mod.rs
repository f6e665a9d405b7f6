//! `input-format`: a description of a problem's valid inputs, which both checks and makes them.
//!
//! `parse` reads the notation into a `model`, and `links` works out how its names depend on each
//! other. `check` and `generate` both walk that model. They keep what they have read or drawn in
//! `values`, on which `evaluate` works out bounds and conditions.

mod check;
mod evaluate;
pub mod generate;
mod interval;
mod links;
pub mod model;
mod parse;
#[cfg(test)]
mod tests;
mod values;

pub use model::Description;

use crate::base::text;
use crate::base::workspace::cases::{Case, Suite};
use crate::base::workspace::{case_dir, config};
use anyhow::{Context, Result, anyhow};
use generate::{Inputs, Style};

const EXAMPLES: u64 = 3;

impl Description {
    pub fn of_problem(problem: &str, suite: &Suite) -> Result<Option<Self>> {
        let path = case_dir(problem).join(config::FILE_NAME);
        let parsed = suite.config.input_format.as_deref().map(Self::parse).transpose();
        parsed.with_context(|| format!("`input-format` in {}", crate::base::files::shown(&path)))
    }

    /// A description that all cases fit and whose inputs can be made, with a small one of those.
    pub fn vetted(text: &str, cases: &[Case]) -> Result<(Self, Option<String>)> {
        let description = Self::parse(&text.replace("\r\n", "\n"))?;
        description.check_cases(cases)?;
        if description.unbounded_name().is_some() {
            return Ok((description, None));
        }
        let inputs = Inputs::new(description)?;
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

    /// Fails with the first case that does not fit.
    pub fn check_cases<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> Result<()> {
        cases.into_iter().try_for_each(|case| {
            self.check(&case.input.read()?).map_err(|misfit| {
                let name = text::clip(&case.name, 80);
                anyhow!("the case `{name}` does not fit the description: {misfit}\ncorrect the description, or delete the case if it is not a valid input")
            })
        })
    }
}
