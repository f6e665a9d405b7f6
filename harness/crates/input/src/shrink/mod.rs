//! Shrinks a failing input by replaying its generator on fewer and lower choices, so that every
//! candidate is an input that the generator could have written.

mod cut;
mod draw;
mod lower;

pub use draw::{Draw, Generated, Kind, Load};

use std::collections::HashSet;
use xxhash_rust::xxh3::xxh3_128;

/// How far apart two draws may be and still be changed together.
const PAIR_DISTANCE: usize = 12;
/// Earlier steps are kept as a fallback, but not without bound.
const MAX_STEPS: usize = 64;

pub trait Subject {
    /// `None` if the generator fails on these choices.
    fn replay(&mut self, choices: &[u64]) -> Option<Generated>;
    fn fails(&mut self, generated: &Generated) -> bool;
    fn out_of_time(&self) -> bool;
}

/// Ever smaller failing trials, the smallest last.
pub fn shrink(start: Generated, subject: &mut dyn Subject) -> Vec<Generated> {
    let mut shrinker =
        Shrinker { subject, best: start, steps: Vec::new(), passing: HashSet::new() };
    let passes: [fn(&mut Shrinker<'_>); 6] = [
        |it| it.cut_elements(),
        |it| it.zero_runs(),
        |it| it.lower_equal_draws(),
        |it| it.lower_each_draw(),
        |it| it.cut_runs(),
        |it| it.rebalance_pairs(),
    ];
    loop {
        let before = shrinker.best.draws.clone();
        passes.iter().for_each(|pass| pass(&mut shrinker));
        if shrinker.best.draws == before || shrinker.subject.out_of_time() {
            return shrinker.steps;
        }
    }
}

struct Shrinker<'a> {
    subject: &'a mut dyn Subject,
    best: Generated,
    steps: Vec<Generated>,
    /// Digests of inputs that are known not to fail.
    passing: HashSet<u128>,
}

/// What makes the same input again.
pub fn choices(draws: &[Draw]) -> Vec<u64> {
    draws.iter().map(|draw| draw.choice).collect()
}

/// `first`, half of it, and so on down to one.
fn halvings(first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), |size| Some(size / 2)).take_while(|&size| size > 0)
}

impl Shrinker<'_> {
    /// The draw at `at`, while there is one and time is left. Every loop ends by this.
    fn draw(&self, at: usize) -> Option<Draw> {
        self.best.draws.get(at).copied().filter(|_| !self.subject.out_of_time())
    }

    fn len(&self) -> usize {
        self.best.draws.len()
    }

    fn replay(&mut self, draws: &[Draw]) -> Option<Generated> {
        if self.subject.out_of_time() { None } else { self.subject.replay(&choices(draws)) }
    }

    /// Adopts the generated if it is simpler, with fewer draws or lower ones first, and fails.
    fn adopt(&mut self, generated: Generated) -> bool {
        let rank = |generated: &Generated| (generated.draws.len(), choices(&generated.draws));
        let digest = xxh3_128(&generated.input);
        if rank(&generated) >= rank(&self.best) || self.passing.contains(&digest) {
            return false;
        } else if generated.input != self.best.input && !self.subject.fails(&generated) {
            self.passing.insert(digest);
            return false;
        }
        if self.steps.len() == MAX_STEPS {
            self.steps = std::mem::take(&mut self.steps).into_iter().step_by(2).collect();
        }
        self.steps.push(generated.clone());
        self.best = generated;
        true
    }
}
