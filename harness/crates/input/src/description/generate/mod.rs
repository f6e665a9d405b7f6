//! Makes inputs that fit a description. Whatever is drawn, every bound and every condition is
//! looked at before an input is given out.

mod cell;
mod edges;
pub mod shapes;
mod size;
mod source;
mod style;
mod unused;
mod walk;

pub use size::Size;
pub(super) use style::MOST_HALVINGS;
pub use style::Style;

use super::model::{ConditionId, Description, Reference, RepeatId, VarId};
use super::values::Values;
use crate::shared::fill::Filler;
use crate::shared::random::Random;
use crate::shared::taken::Taken;
use crate::shrink::{Generated, Load};
use anyhow::{Result, anyhow, bail};
use gavel_text::units::about_size;
use source::{IsCancelled, Source};
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use style::Sizes;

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
const TENTATIVE_ATTEMPTS: usize = 2;
/// How often, at first, a pass through a repeat may be drawn again.
const FIRST_TRIES: usize = 400;

/// Makes the inputs of one problem.
pub struct Inputs {
    pub description: Description,
    /// For each variable, values that it has in the problem's cases.
    seen: Vec<Vec<i64>>,
    /// With the bounds of the sizes halved once, twice and so on.
    narrowed: [OnceLock<Description>; MOST_HALVINGS],
    /// It is asked often, and ends the work on an input.
    pub is_cancelled: Box<IsCancelled>,
}

/// Why one attempt at an input failed.
#[derive(Clone, Copy)]
enum Obstacle {
    Condition(ConditionId),
    EmptyRange(VarId),
    Repeated(VarId),
    RepeatedRows(RepeatId),
    /// Every row that starts like this one has come. The next try will start otherwise.
    StartUsedUp,
    Edges,
    NoCount,
    TooLarge,
    /// The caller wanted only the start of the input, or wants it no longer.
    Stopped,
}

/// How one attempt differs from the others.
#[derive(Clone)]
struct Effort {
    /// How far values may stray from the style, which has led nowhere so often.
    noise: usize,
    most_bytes: usize,
    stop_at_bytes: usize,
    /// For each size, a value that it keeps to because larger ones led nowhere.
    caps: Vec<Option<i128>>,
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
    /// These three are for each variable.
    fillers: Vec<Filler>,
    taken: Vec<Taken>,
    copies: Vec<HashMap<i128, i128>>,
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
        let seen = vec![Vec::new(); description.vars.len()];
        Ok(Self {
            description,
            seen,
            narrowed: Default::default(),
            is_cancelled: Box::new(|| false),
        })
    }

    /// Some inputs will have values from this one, such as the letters that the statement is about.
    pub fn learn_from(&mut self, input: &[u8]) {
        let columns = self.description.read(input).unwrap_or_default();
        self.seen.iter_mut().zip(columns).for_each(|(seen, column)| seen.extend(column.cells));
    }

    pub fn make(&self, style: &Style) -> Result<Generated> {
        let made = if style.is_large() { self.make_large(style) } else { self.make_small(style) };
        made.map_err(|obstacle| self.explain(obstacle))
    }

    fn make_small(&self, style: &Style) -> Drawn<Generated> {
        let mut style = style.clone();
        let mut effort = self.effort(SMALL_INPUT_BYTES);
        let mut last = Obstacle::NoCount;
        for attempt in 0..SMALL_ATTEMPTS {
            // The first attempts keep to the style, and later ones leave it more and more.
            effort.noise = attempt / 4;
            last = match self.generator(&style, self.chance(&style, attempt), &effort).run() {
                Ok(generated) => return Ok(generated),
                Err(obstacle) => obstacle,
            };
            let is_at_limit = effort.most_bytes == LARGEST_INPUT_BYTES;
            match (last, style.sizes) {
                (Obstacle::Stopped, _) => break,
                (Obstacle::TooLarge, Sizes::Small(cap @ 1..)) => {
                    style.sizes = Sizes::Small(cap / 2)
                }
                (Obstacle::TooLarge, _) if !is_at_limit => effort.most_bytes = LARGEST_INPUT_BYTES,
                (Obstacle::TooLarge, _) => break,
                _ if is_at_limit && attempt > FULL_SIZE_ATTEMPTS => break,
                (_, Sizes::Small(cap @ 3..))
                    if attempt % ATTEMPTS_PER_SIZE == ATTEMPTS_PER_SIZE - 1 =>
                {
                    style.sizes = Sizes::Small(cap / 3)
                }
                _ => {}
            }
        }
        Err(last)
    }

    fn make_large(&self, style: &Style) -> Drawn<Generated> {
        let mut effort = self.effort(LARGEST_INPUT_BYTES);
        let mut last = Obstacle::NoCount;
        for attempt in 0..if style.is_tentative { TENTATIVE_ATTEMPTS } else { LARGE_ATTEMPTS } {
            let mut generator = self.generator(style, self.chance(style, attempt), &effort);
            last = match generator.run() {
                Ok(generated) => return Ok(generated),
                Err(obstacle @ (Obstacle::TooLarge | Obstacle::Stopped)) => return Err(obstacle),
                Err(obstacle) => obstacle,
            };
            match generator.count_that_fitted(last) {
                _ if attempt + 1 >= FULL_SIZE_ATTEMPTS => {
                    let peaks = effort.caps.iter_mut().zip(generator.peaks());
                    for (cap, peak) in peaks {
                        *cap = peak.map(|it| i128::from(it) / 4).or(*cap);
                    }
                }
                Some((size, fitted)) => {
                    let cap = &mut effort.caps[size];
                    *cap = Some(cap.map_or(fitted, |before| fitted.min(before / 2)));
                    continue;
                }
                None => {}
            }
            effort.noise += 1;
        }
        Err(last)
    }

    /// Fails if the counts at the start of the largest input already pass the limit of size.
    pub(crate) fn check_size(&self) -> Result<()> {
        let style = Style::largest(&self.description, 0);
        let effort =
            Effort { stop_at_bytes: SMALL_INPUT_BYTES, ..self.effort(LARGEST_INPUT_BYTES) };
        match self.generator(&style, self.chance(&style, 0), &effort).run() {
            Err(obstacle @ Obstacle::TooLarge) => Err(self.explain(obstacle)),
            _ => Ok(()),
        }
    }

    /// `None` if these choices lead to no input.
    pub fn replay(&self, choices: &[u64]) -> Option<Generated> {
        let (style, effort) =
            (Style::smallest(&self.description), self.effort(16 * SMALL_INPUT_BYTES));
        self.generator(&style, Source::replaying(choices), &effort).run().ok()
    }

    /// The sizes that an input can have more or less of.
    pub fn sizes(&self) -> Vec<Size> {
        let (style, effort) =
            (Style::largest(&self.description, 0), self.effort(LARGEST_INPUT_BYTES));
        self.generator(&style, self.chance(&style, 0), &effort).sizes()
    }

    fn effort(&self, most_bytes: usize) -> Effort {
        let caps = vec![None; self.description.vars.len()];
        Effort { noise: 0, most_bytes, stop_at_bytes: usize::MAX, caps }
    }

    fn chance(&self, style: &Style, attempt: usize) -> Source<'_> {
        Source::new(Random::new(style.seed, attempt as u64), !style.is_large(), &*self.is_cancelled)
    }

    fn generator<'a>(
        &'a self,
        style: &'a Style,
        source: Source<'a>,
        effort: &Effort,
    ) -> Generator<'a> {
        let description = match style.halvings {
            0 => &self.description,
            halvings => {
                self.narrowed[halvings - 1].get_or_init(|| self.description.narrowed(halvings))
            }
        };
        Generator {
            description,
            seen: &self.seen,
            seen_at: style.seed as u32 as usize,
            style,
            source,
            values: Values::new(description),
            input: Vec::new(),
            noise: effort.noise,
            tries_left: FIRST_TRIES,
            fillers: style.fills.iter().copied().map(Filler::new).collect(),
            taken: vec![Taken::default(); description.vars.len()],
            copies: vec![HashMap::new(); description.vars.len()],
            words: HashSet::new(),
            edge: [0; 2],
            weight: 0,
            effort: effort.clone(),
            largest_size: 0,
            largest_value: 0,
        }
    }

    fn explain(&self, obstacle: Obstacle) -> anyhow::Error {
        let name = |var: VarId| &self.description.vars[var].name;
        let wanted = match obstacle {
            Obstacle::Stopped => return anyhow!("interrupted"),
            Obstacle::TooLarge => {
                let limit = about_size(LARGEST_INPUT_BYTES as u64);
                return anyhow!(
                    "the description allows an input of more than {limit}; check its bounds, or add one such as `sum n <= 2e5` or `if h*w <= 1e6`"
                );
            }
            Obstacle::Condition(condition) => match self.description.conditions.get(condition) {
                Some(condition) => format!("this holds: {}", condition.text),
                None => "the sizes are lower".into(),
            },
            Obstacle::EmptyRange(var) => format!("`{}` has any value left", name(var)),
            Obstacle::Repeated(var) => format!("the values of `{}` are distinct", name(var)),
            Obstacle::RepeatedRows(_) | Obstacle::StartUsedUp => {
                "the repeated lines are distinct".into()
            }
            Obstacle::Edges => "the number of edges suits the number of vertices".into(),
            Obstacle::NoCount => "every count is at least zero".into(),
        };
        anyhow!("no input was found in which {wanted}; check the bounds in the description")
    }
}

impl Generator<'_> {
    fn run(&mut self) -> Drawn<Generated> {
        self.items(&self.description.body)?;
        Ok(Generated {
            input: std::mem::take(&mut self.input),
            draws: self.source.record.take().unwrap_or_default(),
            load: Load { size: self.largest_size, value: self.largest_value },
            peaks: self.peaks(),
        })
    }

    fn peaks(&self) -> Vec<Option<i64>> {
        let columns = self.description.vars.iter().zip(&self.values.columns);
        let sizes = columns.map(|(var, column)| var.links.is_size.then_some(&column.cells));
        sizes.map(|cells| cells?.iter().copied().max()).collect()
    }

    /// After running out of distinct things: the size that counts them, and how many there were.
    fn count_that_fitted(&self, obstacle: Obstacle) -> Option<(VarId, i128)> {
        let description = self.description;
        let of_repeat = |repeat: RepeatId| {
            let pass = self.values.passes.iter().find(|pass| pass.repeat == repeat)?;
            Some((&description.repeats[repeat].count, pass.number - 1))
        };
        let (count, fitted) = match obstacle {
            Obstacle::RepeatedRows(repeat) => of_repeat(repeat)?,
            Obstacle::Repeated(id) => {
                let var = &description.vars[id];
                let own = Reference { var: id, depth: var.depth() };
                match &var.length {
                    Some(length) if var.is_word() => (length, self.values.rows(own).len()),
                    Some(length) => (length, self.values.cells(own).len()),
                    None => of_repeat(*var.path.last()?)?,
                }
            }
            _ => return None,
        };
        Some((description.named_in(count).pop_last()?, fitted as i128))
    }
}
