//! The extreme inputs of a description, or of a Rust generator.

use crate::{Helpers, Maker, Recipe};
use anyhow::Result;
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
    /// Every version of `kit` can make this one.
    Max {
        seed: u64,
    },
    Kit {
        seed: u64,
        shape: [u64; 3],
    },
}

pub struct List {
    /// The small ones come first.
    pub extremes: Vec<Extreme>,
    /// `crates/kit` can make only one of them.
    pub needs_newer_kit: bool,
}

pub fn list(helpers: &Helpers, maker: &mut Maker, seed: u64) -> Result<List> {
    if let Some(description) = helpers.description() {
        let described = |Shape { name, style }| Extreme { name, form: Form::Described(style) };
        return Ok(List {
            extremes: shapes(description, seed).into_iter().map(described).collect(),
            needs_newer_kit: false,
        });
    }
    maker.generate(Recipe::Case { seed, index: 0 })?;
    let shaped = KIT_SHAPES.iter().filter(|_| maker.knows_shapes());
    let shaped =
        shaped.map(|&(name, shape)| Extreme { name: name.into(), form: Form::Kit { seed, shape } });
    let mut extremes = Vec::from_iter(
        [Extreme { name: RANDOM.into(), form: Form::Max { seed } }].into_iter().chain(shaped),
    );
    extremes.sort_by_key(Extreme::is_large);
    Ok(List { extremes, needs_newer_kit: !maker.knows_shapes() })
}

impl Extreme {
    pub fn recipe(&self) -> Recipe<'_> {
        match self.form {
            Form::Described(ref style) => Recipe::Styled(style),
            Form::Max { seed } => Recipe::Max { seed },
            Form::Kit { seed, shape } => Recipe::Extreme { seed, shape },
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
