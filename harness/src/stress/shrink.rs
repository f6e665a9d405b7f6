//! Shrinks a failing input by replaying its generator on fewer and lower choices, so that every
//! candidate is an input that the generator could have written.

use super::maker::{Draw, Kind, Trial};
use std::collections::HashSet;
use xxhash_rust::xxh3::xxh3_128;

/// The most draws that one list element is guessed to take.
const MAX_ELEMENT_DRAWS: usize = 6;
/// How far apart two draws may be and still be changed together.
const PAIR_DISTANCE: usize = 12;
/// Earlier steps are kept as a fallback, but not without bound.
const MAX_STEPS: usize = 64;

pub trait Subject {
    /// `None` if the generator fails on these choices.
    fn replay(&mut self, choices: &[u64]) -> Option<Trial>;
    fn fails(&mut self, trial: &Trial) -> bool;
    fn out_of_time(&self) -> bool;
}

/// Ever smaller failing trials, the smallest last.
pub fn shrink(start: Trial, subject: &mut dyn Subject) -> Vec<Trial> {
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
    best: Trial,
    steps: Vec<Trial>,
    /// Digests of inputs that are known not to fail.
    passing: HashSet<u128>,
}

fn choices(draws: &[Draw]) -> Vec<u64> {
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

    fn replay(&mut self, draws: &[Draw]) -> Option<Trial> {
        if self.subject.out_of_time() { None } else { self.subject.replay(&choices(draws)) }
    }

    /// Adopts the trial if it is simpler, with fewer draws or lower ones first, and fails.
    fn adopt(&mut self, trial: Trial) -> bool {
        let rank = |trial: &Trial| (trial.draws.len(), choices(&trial.draws));
        let digest = xxh3_128(&trial.input);
        if rank(&trial) >= rank(&self.best) || self.passing.contains(&digest) {
            return false;
        } else if trial.input != self.best.input && !self.subject.fails(&trial) {
            self.passing.insert(digest);
            return false;
        }
        if self.steps.len() == MAX_STEPS {
            self.steps = std::mem::take(&mut self.steps).into_iter().step_by(2).collect();
        }
        self.steps.push(trial.clone());
        self.best = trial;
        true
    }

    fn try_setting(&mut self, changes: impl IntoIterator<Item = (usize, u64)>) -> bool {
        let mut draws = self.best.draws.clone();
        for (at, choice) in changes {
            let Some(draw) = draws.get_mut(at) else { return false };
            draw.choice = choice;
        }
        draws != self.best.draws && self.replay(&draws).is_some_and(|trial| self.adopt(trial))
    }

    /// Tries `draws` only if the generator reads each as the kind it was, and reads them all.
    /// That rules out most wrong guesses at a list's layout without running the solution.
    fn try_aligned(&mut self, draws: &[Draw]) -> bool {
        let aligned =
            |trial: &Trial| trial.draws.iter().map(|it| it.kind).eq(draws.iter().map(|it| it.kind));
        self.replay(draws).filter(aligned).is_some_and(|trial| self.adopt(trial))
    }

    /// The draws without those at `gone`, and with the count at `count` lowered by `fewer`.
    fn without(
        &self,
        gone: impl DoubleEndedIterator<Item = usize> + Clone,
        count: usize,
        fewer: usize,
    ) -> Option<Vec<Draw>> {
        let mut draws = self.best.draws.clone();
        let count = &mut draws.get_mut(count)?.choice;
        *count = count.checked_sub(fewer as u64)?;
        let mut kept = vec![true; draws.len()];
        for at in gone.rev() {
            *kept.get_mut(at)? = false;
            // A vertex that leaves a tree hands its children to its parent.
            if let Draw { kind: Kind::Parent, choice: parent, max } = draws[at] {
                let later = draws[at + 1..].iter_mut().filter(|draw| draw.kind == Kind::Parent);
                for draw in later.take_while(|draw| draw.max > max).filter(|draw| draw.choice > max)
                {
                    draw.choice = if draw.choice == max + 1 { parent } else { draw.choice - 1 };
                }
            }
        }
        Some(draws.into_iter().zip(kept).filter_map(|(draw, kept)| kept.then_some(draw)).collect())
    }

    fn try_cut(
        &mut self,
        gone: impl DoubleEndedIterator<Item = usize> + Clone,
        count: usize,
        fewer: usize,
    ) -> bool {
        self.without(gone, count, fewer).is_some_and(|draws| self.try_aligned(&draws))
    }

    /// Drops elements from anywhere in a counted list.
    fn cut_elements(&mut self) {
        for count in 0.. {
            let Some(draw) = self.draw(count) else { return };
            let plausible = draw.kind == Kind::Size
                || (draw.kind == Kind::Value && draw.choice <= self.len() as u64);
            let Some(one_fewer) = self.without(0..0, count, 1).filter(|_| plausible) else {
                continue;
            };
            let saved = self
                .replay(&one_fewer)
                .map_or(0, |trial| self.len().saturating_sub(trial.draws.len()));
            if saved == 0 && draw.kind != Kind::Size {
                continue;
            }
            self.lower(&[count]);
            let guesses = (1..=MAX_ELEMENT_DRAWS).filter(|&width| width != saved);
            for width in [saved].into_iter().filter(|&width| width > 0).chain(guesses) {
                self.cut_even_elements(count, width);
            }
            self.cut_nested_lists(count);
            self.cut_parallel_elements(count, saved);
        }
    }

    fn cut_even_elements(&mut self, count: usize, width: usize) {
        let elements = self
            .draw(count)
            .map_or(0, |draw| draw.choice.min((self.len() / width) as u64) as usize);
        for fewer in halvings(elements) {
            let mut start = count + 1;
            while self.draw(start + fewer * width - 1).is_some() {
                let gone = start..start + fewer * width;
                let cut = self.try_cut(gone, count, fewer)
                    || (fewer * width == 1 && self.try_merge(count, start));
                if !cut {
                    start += if fewer == 1 { 1 } else { fewer * width };
                }
            }
        }
    }

    /// Drops a value and raises the next, which keeps a sum large.
    fn try_merge(&mut self, count: usize, at: usize) -> bool {
        let Some(mut draws) = self.without(at..at + 1, count, 1) else { return false };
        let Some(next) = draws.get_mut(at).filter(|next| next.kind == Kind::Value) else {
            return false;
        };
        next.choice = next.choice.saturating_add(
            self.best.draws[at].choice + u64::from(self.best.draws[at].choice < u64::MAX),
        );
        self.try_aligned(&draws)
    }

    /// Drops an element that begins with a size of its own, such as one test of many.
    fn cut_nested_lists(&mut self, count: usize) {
        let mut start = count + 1;
        while let Some(first) = self.draw(start) {
            let ends: Vec<usize> = (start + 1..=self.len())
                .filter(|&end| {
                    self.best
                        .draws
                        .get(end)
                        .is_none_or(|next| next.max == first.max && next.kind == first.kind)
                })
                .take(PAIR_DISTANCE)
                .collect();
            let opens_a_list = first.kind == Kind::Size || first.max <= self.len() as u64;
            if !(opens_a_list && ends.into_iter().any(|end| self.try_cut(start..end, count, 1))) {
                start += 1;
            }
        }
    }

    /// Drops the same position from several lists of one length, or a column from a grid.
    fn cut_parallel_elements(&mut self, count: usize, lists: usize) {
        let mut start = count + 1;
        while let (Some(draw), Some(_), 2..) = (self.draw(count), self.draw(start), lists) {
            // The length is the choice plus the low end of its range, which is nearly always small.
            let shortest = draw.choice.min(self.len() as u64) as usize;
            let mut lengths = shortest.max(2)..=shortest + 2;
            if !lengths
                .any(|length| self.try_cut((0..lists).map(|list| start + list * length), count, 1))
            {
                start += 1;
            }
        }
    }

    /// For lists that end by chance rather than by a count.
    fn cut_runs(&mut self) {
        for width in (1..=MAX_ELEMENT_DRAWS).rev() {
            let mut start = 0;
            while self.draw(start + width - 1).is_some() {
                if !self.try_cut(start..start + width, 0, 0) {
                    start += 1;
                }
            }
        }
    }

    fn zero_runs(&mut self) {
        for width in halvings(self.len()) {
            for start in (0..).step_by(width) {
                if self.draw(start).is_none() {
                    break;
                }
                let run = start..self.len().min(start + width);
                let values: Vec<usize> =
                    run.filter(|&at| self.best.draws[at].kind != Kind::Size).collect();
                self.try_setting(values.into_iter().map(|at| (at, 0)));
            }
        }
    }

    fn lower_each_draw(&mut self) {
        let mut at = 0;
        while self.draw(at).is_some() {
            self.lower(&[at]);
            at += 1;
        }
    }

    /// Duplicates must fall together to stay duplicates.
    fn lower_equal_draws(&mut self) {
        for first in 0.. {
            let Some(draw) = self.draw(first) else { return };
            let twin = |other: Draw| other.choice == draw.choice && other.kind == draw.kind;
            let twins: Vec<usize> =
                (first..self.len()).filter(|&at| twin(self.best.draws[at])).collect();
            if draw.choice > 0 && twins.len() > 1 {
                self.lower(&twins);
            }
        }
    }

    /// Lowers the draws at `places` by one amount, as far as the failure lasts.
    fn lower(&mut self, places: &[usize]) {
        let lowest = |it: &Self| {
            places.iter().map(|&at| it.draw(at).map_or(0, |draw| draw.choice)).min().unwrap_or(0)
        };
        let lower_by = |it: &mut Self, amount: u64| {
            let lowered = |&at: &usize| Some((at, it.draw(at)?.choice.checked_sub(amount)?));
            places
                .iter()
                .map(lowered)
                .collect::<Option<Vec<_>>>()
                .is_some_and(|changes| it.try_setting(changes))
        };
        // A failure that hangs on the last digits or bits survives these jumps but no bisection.
        let start = lowest(self);
        let moduli = (1..20).map(|power| 10u64.pow(power)).chain([1 << 8, 1 << 16, 1 << 32]);
        let mut targets: Vec<u64> =
            (0..4).chain(moduli.map(|modulus| start % modulus)).filter(|&it| it < start).collect();
        targets.sort_unstable();
        targets.dedup();
        _ = targets.into_iter().any(|target| lower_by(self, start - target));
        // Signed values alternate in sign, so even steps come first: they keep it.
        for unit in [2, 1] {
            if lower_by(self, unit) {
                for steps in (0..u64::BITS - (lowest(self) / unit).leading_zeros()).rev() {
                    lower_by(self, unit << steps);
                }
            }
        }
    }

    /// Keeps a difference or a sum of two draws while the first one falls.
    fn rebalance_pairs(&mut self) {
        for first in 0.. {
            if self.draw(first).is_none() {
                return;
            }
            for second in first + 1..first + PAIR_DISTANCE {
                let (Some(a), Some(b)) = (self.draw(first), self.draw(second)) else { break };
                if a.choice == 0 || a.kind != b.kind {
                    continue;
                }
                let moved = a.choice.min(b.max - b.choice);
                let changed = (b.choice < a.choice
                    && self.try_setting([(first, b.choice), (second, a.choice)]))
                    || self.try_setting([(first, a.choice - moved), (second, b.choice + moved)]);
                if !changed {
                    self.lower(&[first, second]);
                }
            }
        }
    }
}
