//! The passes that lower draws in place.

use super::draw::{Draw, Kind};
use super::{PAIR_DISTANCE, Shrinker, halvings};

impl Shrinker<'_> {
    fn try_setting(&mut self, changes: impl IntoIterator<Item = (usize, u64)>) -> bool {
        let mut draws = self.best.draws.clone();
        for (at, choice) in changes {
            let Some(draw) = draws.get_mut(at) else { return false };
            draw.choice = choice;
        }
        draws != self.best.draws
            && self.replay(&draws).is_some_and(|generated| self.adopt(generated))
    }

    pub(super) fn zero_runs(&mut self) {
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

    pub(super) fn lower_each_draw(&mut self) {
        let mut at = 0;
        while self.draw(at).is_some() {
            self.lower(&[at]);
            at += 1;
        }
    }

    /// Duplicates must fall together to stay duplicates.
    pub(super) fn lower_equal_draws(&mut self) {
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
    pub(super) fn lower(&mut self, places: &[usize]) {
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
    pub(super) fn rebalance_pairs(&mut self) {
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
