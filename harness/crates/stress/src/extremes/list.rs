//! The extreme inputs of a description, or of a Rust generator.

use crate::{Helpers, InputRequest};
use gavel_input::description::generate::{Shape, Style, shapes};

/// The name of the largest input with random values.
pub const RANDOM: &str = "random";
const SMALLEST: u64 = 0;
/// The numbers of the sizes, the values and the tree, as `crates/kit/src/extreme.rs` reads them.
const KIT_SHAPES: [(&str, [u64; 3]); 15] = [
    ("smallest", [SMALLEST, 1, 0]),
    ("smallest-high", [SMALLEST, 2, 0]),
    ("sorted", [1, 3, 0]),
    ("reversed", [1, 4, 0]),
    ("equal", [1, 5, 0]),
    ("alternating", [1, 6, 0]),
    ("lowest", [1, 1, 0]),
    ("highest", [1, 2, 0]),
    ("path", [1, 0, 1]),
    ("star", [1, 0, 2]),
    ("binary-tree", [1, 0, 3]),
    ("one-test", [2, 0, 0]),
    ("only-kind-1", [1, 7, 0]),
    ("only-kind-2", [1, 8, 0]),
    ("only-kind-3", [1, 9, 0]),
];

#[derive(Clone)]
pub struct Extreme {
    pub name: String,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Described(Style),
    Max { seed: u64 },
    Kit { seed: u64, shape: [u64; 3] },
}

/// The small ones come first.
pub fn list(helpers: &Helpers, seed: u64) -> Vec<Extreme> {
    if let Some(description) = helpers.description() {
        let described = |Shape { name, style }| Extreme { name, form: Form::Described(style) };
        return shapes(description, seed).into_iter().map(described).collect();
    }
    let mut extremes = vec![Extreme { name: RANDOM.into(), form: Form::Max { seed } }];
    extremes.extend(
        KIT_SHAPES
            .map(|(name, shape)| Extreme { name: name.into(), form: Form::Kit { seed, shape } }),
    );
    extremes.sort_by_key(Extreme::is_large);
    extremes
}

impl Extreme {
    pub fn request(&self) -> InputRequest<'_> {
        match self.form {
            Form::Described(ref style) => InputRequest::Styled(style),
            Form::Max { seed } => InputRequest::Max { seed },
            Form::Kit { seed, shape } => InputRequest::Extreme { seed, shape },
        }
    }

    pub fn is_large(&self) -> bool {
        match &self.form {
            Form::Described(style) => style.is_large(),
            Form::Max { .. } => true,
            Form::Kit { shape, .. } => shape[0] != SMALLEST,
        }
    }

    /// Like this one, with other random numbers and perhaps another pattern.
    pub fn varied(&self, step: u64) -> Self {
        let form = match self.form {
            Form::Described(ref style) => Form::Described(style.varied(step)),
            Form::Max { seed } => Form::Max { seed: seed.wrapping_add(step) },
            Form::Kit { seed, shape } => Form::Kit { seed: seed.wrapping_add(step), shape },
        };
        Self { name: format!("{}-varied", self.name.trim_end_matches("-varied")), form }
    }
}
