//! Makes inputs that fit a description. Whatever is drawn, every bound and every condition is
//! looked at before an input is given out.

mod cell;
mod edges;
mod pattern;
mod random;
mod source;
mod style;
mod taken;
mod walk;

pub use style::{Shape, Style, shapes};

use super::model::{ConditionId, Description, RepeatId, VarId};
use super::values::Values;
use crate::shrink::{Generated, Load};
use anyhow::{Result, anyhow, bail};
use gavel_text::units::about_size;
use random::Random;
use source::Source;
use std::collections::HashSet;
use style::Sizes;
use taken::Taken;

/// Judges seldom send more than a few MiB.
const LARGEST_INPUT_BYTES: usize = 32 << 20;
/// A stress test keeps its inputs below this, unless no valid one is so small.
const SMALL_INPUT_BYTES: usize = 64 << 10;
const SMALL_ATTEMPTS: usize = 300;
/// A hard condition is easier to meet in a shorter input.
const ATTEMPTS_PER_SIZE: usize = 40;
/// After these, each further attempt at a large input has a quarter of the sizes.
const FULL_SIZE_ATTEMPTS: usize = 5;
const LARGE_ATTEMPTS: usize = 20;
/// How often, at first, a pass through a repeat may be drawn again.
const FIRST_TRIES: usize = 400;

/// Makes the inputs of one problem.
pub struct Inputs {
    pub description: Description,
    /// For each variable, values that it has in the problem's cases.
    seen: Vec<Vec<i64>>,
}

/// Why one attempt at an input failed.
#[derive(Clone, Copy)]
enum Obstacle {
    Condition(ConditionId),
    EmptyRange(VarId),
    Repeated(VarId),
    RepeatedRows(RepeatId),
    Edges,
    NoCount,
    TooLarge,
    /// The caller wanted only the start of the input.
    Stopped,
}

/// How one attempt differs from the others.
#[derive(Clone, Copy)]
struct Effort {
    /// How far values may stray from the style, which has led nowhere so often.
    noise: usize,
    most_bytes: usize,
    stop_at_bytes: usize,
}

type Drawn<T = ()> = Result<T, Obstacle>;

/// One attempt at an input.
struct Generator<'a> {
    description: &'a Description,
    seen: &'a [Vec<i64>],
    /// Where the last value was taken from `seen`.
    seen_at: usize,
    style: &'a Style,
    source: Source<'a>,
    values: Values<'a>,
    input: Vec<u8>,
    /// It starts as that of the [`Effort`], and grows while a part is drawn again.
    noise: usize,
    tries_left: usize,
    taken: Vec<Taken>,
    /// The digests of distinct words, each with its variable and the start of its sequence.
    words: HashSet<(VarId, usize, u128)>,
    /// The ends of the edge that is being written.
    edge: [i64; 2],
    /// An estimate of the bytes that the counts so far will lead to.
    weight: usize,
    effort: Effort,
    largest_size: usize,
    largest_value: u64,
}

impl Inputs {
    pub fn new(description: Description) -> Result<Self> {
        if let Some(name) = description.unbounded_name() {
            bail!(
                "`{name}` has no bounds, so no input can be made; write them as in `{name}:1..1e9`, or give the constraints to `describe --statement`"
            );
        }
        Ok(Self { seen: vec![Vec::new(); description.vars.len()], description })
    }

    /// Some inputs will have values from this one, such as the letters that the statement is about.
    pub fn learn_from(&mut self, input: &[u8]) {
        let columns = self.description.read(input).unwrap_or_default();
        self.seen.iter_mut().zip(columns).for_each(|(seen, column)| seen.extend(column.cells));
    }

    pub fn make(&self, style: &Style) -> Result<Generated> {
        let attempts = if style.is_large() { LARGE_ATTEMPTS } else { SMALL_ATTEMPTS };
        let mut style = style.clone();
        let mut most_bytes = if style.is_large() { LARGEST_INPUT_BYTES } else { SMALL_INPUT_BYTES };
        let mut last = Obstacle::NoCount;
        for attempt in 0..attempts {
            let source = Source::new(Random::new(style.seed, attempt as u64), !style.is_large());
            // The first attempts keep to the style, and later ones leave it more and more.
            let noise = if style.is_large() { attempt } else { attempt / 4 };
            let effort = Effort { noise, most_bytes, stop_at_bytes: usize::MAX };
            last = match self.attempt(&style, source, effort) {
                Ok(generated) => return Ok(generated),
                Err(obstacle) => obstacle,
            };
            match (last, style.sizes) {
                (Obstacle::TooLarge, Sizes::Small(cap @ 1..)) => {
                    style.sizes = Sizes::Small(cap / 2)
                }
                (Obstacle::TooLarge, _) if most_bytes < LARGEST_INPUT_BYTES => {
                    most_bytes = LARGEST_INPUT_BYTES
                }
                (Obstacle::TooLarge, _) => break,
                (_, Sizes::Largest(_)) => self
                    .sizes_to_halve(last, attempt)
                    .into_iter()
                    .for_each(|it| style.halvings[it] += 1),
                _ if most_bytes == LARGEST_INPUT_BYTES && attempt > FULL_SIZE_ATTEMPTS => break,
                (_, Sizes::Small(cap @ 3..))
                    if attempt % ATTEMPTS_PER_SIZE == ATTEMPTS_PER_SIZE - 1 =>
                {
                    style.sizes = Sizes::Small(cap / 3)
                }
                _ => {}
            }
        }
        Err(self.explain(last))
    }

    /// Rows that must be distinct get room first, since the last free ones take long to find.
    fn sizes_to_halve(&self, obstacle: Obstacle, attempt: usize) -> Vec<VarId> {
        let description = &self.description;
        match obstacle {
            _ if attempt + 1 >= FULL_SIZE_ATTEMPTS => {
                (0..description.vars.len()).flat_map(|var| [var, var]).collect()
            }
            Obstacle::RepeatedRows(repeat) => {
                Vec::from_iter(description.named_in(&description.repeats[repeat].count))
            }
            Obstacle::Repeated(id) => {
                let var = &description.vars[id];
                let passes = var.path.last().map(|&repeat| &description.repeats[repeat].count);
                let count = var.length.as_ref().or(passes);
                count.into_iter().flat_map(|it| description.named_in(it)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Fails if the counts at the start of the largest input already pass the limit of size.
    pub(crate) fn check_size(&self) -> Result<()> {
        let style = Style::largest(&self.description, 0);
        let effort =
            Effort { noise: 0, most_bytes: LARGEST_INPUT_BYTES, stop_at_bytes: SMALL_INPUT_BYTES };
        match self.attempt(&style, Source::new(Random::new(0, 0), false), effort) {
            Err(obstacle @ Obstacle::TooLarge) => Err(self.explain(obstacle)),
            _ => Ok(()),
        }
    }

    /// `None` if these choices lead to no input.
    pub fn replay(&self, choices: &[u64]) -> Option<Generated> {
        let style = Style::smallest(&self.description);
        let effort =
            Effort { noise: 0, most_bytes: 16 * SMALL_INPUT_BYTES, stop_at_bytes: usize::MAX };
        self.attempt(&style, Source::replaying(choices), effort).ok()
    }

    fn attempt(&self, style: &Style, source: Source, effort: Effort) -> Drawn<Generated> {
        let description = &self.description;
        let mut generator = Generator {
            description,
            seen: &self.seen,
            seen_at: style.seed as u32 as usize,
            style,
            source,
            values: Values::new(description),
            input: Vec::new(),
            noise: effort.noise,
            tries_left: FIRST_TRIES,
            taken: vec![Taken::default(); description.vars.len()],
            words: HashSet::new(),
            edge: [0; 2],
            weight: 0,
            effort,
            largest_size: 0,
            largest_value: 0,
        };
        generator.items(&description.body)?;
        let load = Load { size: generator.largest_size, value: generator.largest_value };
        let draws = generator.source.record.unwrap_or_default();
        Ok(Generated { input: generator.input, draws, load })
    }

    fn explain(&self, obstacle: Obstacle) -> anyhow::Error {
        let name = |var: VarId| &self.description.vars[var].name;
        let wanted = match obstacle {
            Obstacle::TooLarge | Obstacle::Stopped => {
                let limit = about_size(LARGEST_INPUT_BYTES as u64);
                return anyhow!(
                    "the description allows an input of more than {limit}; check its bounds, or add one such as `sum n <= 2e5` or `if h*w <= 1e6`"
                );
            }
            Obstacle::Condition(condition) => {
                format!("this holds: {}", self.description.conditions[condition].text)
            }
            Obstacle::EmptyRange(var) => format!("`{}` has any value left", name(var)),
            Obstacle::Repeated(var) => format!("the values of `{}` are distinct", name(var)),
            Obstacle::RepeatedRows(_) => "the repeated lines are distinct".into(),
            Obstacle::Edges => "the number of edges suits the number of vertices".into(),
            Obstacle::NoCount => "every count is at least zero".into(),
        };
        anyhow!("no input was found in which {wanted}; check the bounds in the description")
    }
}
