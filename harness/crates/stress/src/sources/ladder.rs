//! Decides from measured costs which inputs are worth a run at full size. A candidate starts on the
//! lowest rung, where the sizes are small and a run is cheap. Those whose cost grows fastest climb.

use gavel_input::shared::random::Random;
use std::time::Duration;

/// The lowest rung has the largest sizes at which an input takes no more work than this.
const CHEAP_WORK: Duration = Duration::from_millis(6);
/// Below this share of the full size's work, a cost that grows fast is lost among the others.
const LEAST_SHARE: f64 = 0.08;
const HALVINGS_PER_RUNG: usize = 2;
/// A candidate that needs this many times the usual memory climbs too.
const UNUSUAL_MEMORY: f64 = 1.5;
/// A variation starts from the costliest candidate this often, and else from one further down.
const ONE_IN_FAVOURITE: usize = 3;
/// Cheaper candidates are forgotten.
const MOST_RANKED: usize = 200;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

/// The random input with the bounds of its sizes halved so many times.
#[derive(Clone, Copy)]
pub struct Rung {
    pub halvings: usize,
    pub usual: Cost,
    pub work: Duration,
}

pub struct Ladder {
    /// The last is at full size.
    rungs: Vec<Rung>,
    candidates: Vec<Candidate>,
    /// Numbers of candidates. After `rank`, the one with the highest forecast is first.
    ranking: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// How many rungs it has run on.
    climbed: usize,
    cost: Cost,
    /// The factor by which its time grew for each halving, on its last step.
    growth: f64,
    /// It could not be made, or it repeated another input.
    is_stuck: bool,
}

impl Ladder {
    /// `measured` is in the order of the halvings, and starts at full size. The lowest rung takes at
    /// most `affordable`, if any does.
    pub fn new(measured: &[Rung], affordable: Duration) -> Self {
        let least = measured.iter().map(|rung| rung.work).min().unwrap_or_default();
        let telling = CHEAP_WORK.max(measured[0].work.mul_f64(LEAST_SHARE));
        let cheap = telling.min(affordable).max(least * 5 / 4);
        let is_cheap = |rung: &Rung| rung.work <= cheap;
        let lowest = measured.iter().position(is_cheap).unwrap_or(0);
        let below_full = (1..=lowest).rev().step_by(HALVINGS_PER_RUNG);
        Self {
            rungs: below_full.chain([0]).map(|at| measured[at]).collect(),
            candidates: Vec::new(),
            ranking: Vec::new(),
        }
    }

    pub fn height(&self) -> usize {
        self.rungs.len()
    }

    pub fn lowest(&self) -> Rung {
        self.rungs[0]
    }

    /// Returns its number.
    pub fn add(&mut self) -> usize {
        let number = self.candidates.len();
        self.candidates.push(Candidate::default());
        self.ranking.push(number);
        number
    }

    pub fn add_at_full_size(&mut self, cost: Cost) {
        let number = self.add();
        self.candidates[number] =
            Candidate { climbed: self.height(), cost, ..Candidate::default() };
    }

    /// Those of its next run.
    pub fn halvings(&self, number: usize) -> usize {
        self.rungs[self.candidates[number].climbed].halvings
    }

    pub fn note(&mut self, number: usize, cost: Option<Cost>) {
        let candidate = &mut self.candidates[number];
        let Some(cost) = cost else { return candidate.is_stuck = true };
        if let Some(last) = candidate.climbed.checked_sub(1) {
            let step = self.rungs[last].halvings - self.rungs[last + 1].halvings;
            candidate.growth = (cost.seconds / candidate.cost.seconds).powf(1.0 / step as f64);
        }
        (candidate.cost, candidate.climbed) = (cost, candidate.climbed + 1);
    }

    /// The time at full size, if it goes on growing as it has, and at least as the random input does.
    fn forecast(&self, candidate: &Candidate) -> f64 {
        let Some(rung) = candidate.climbed.checked_sub(1).map(|at| self.rungs[at]) else {
            return 0.0;
        };
        let usual = self.rungs[self.height() - 1].usual.seconds / rung.usual.seconds;
        candidate.cost.seconds * candidate.growth.powi(rung.halvings as i32).max(usual)
    }

    fn rank(&mut self) {
        let mut forecasts = Vec::from_iter(
            self.ranking.iter().map(|&it| (self.forecast(&self.candidates[it]), it)),
        );
        forecasts.sort_by(|left, right| right.0.total_cmp(&left.0));
        self.ranking = forecasts.into_iter().take(MOST_RANKED).map(|(_, number)| number).collect();
    }

    /// From each rung, the best two whose forecast is above `seconds`, and one that needs much memory.
    pub fn climbers(&mut self, seconds: f64) -> Vec<usize> {
        self.rank();
        let mut climbers = Vec::new();
        for (below, rung) in self.rungs[..self.height() - 1].iter().enumerate().rev() {
            let candidates = self.ranking.iter().map(|&number| (number, &self.candidates[number]));
            let here = candidates.filter(|(_, it)| it.climbed == below + 1 && !it.is_stuck);
            let slow = here.clone().take(2).filter(|(_, it)| self.forecast(it) > seconds);
            let largest =
                here.max_by(|left, right| left.1.cost.bytes.total_cmp(&right.1.cost.bytes));
            let large = largest.filter(|(_, it)| it.cost.bytes > rung.usual.bytes * UNUSUAL_MEMORY);
            for (number, _) in slow.chain(large) {
                climbers.extend(Some(number).filter(|it| !climbers.contains(it)));
            }
        }
        climbers
    }

    /// Candidates to vary, as `climbers` has ranked them. The costlier one is, the more often it comes.
    pub fn parents(&self, count: usize, random: &mut Random) -> Vec<usize> {
        let ranking = &self.ranking;
        let parent =
            |_| ranking.iter().find(|_| random.one_in(ONE_IN_FAVOURITE)).or(ranking.first());
        (0..count).filter_map(parent).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its random input takes 64 ms at full size, and half of that for each halving.
    fn ladder() -> Ladder {
        let rung = |halvings: usize| {
            let work = Duration::from_millis(64u64 >> halvings);
            Rung { halvings, usual: Cost { seconds: work.as_secs_f64(), bytes: 1.0 }, work }
        };
        Ladder::new(&Vec::from_iter((0..=6).map(rung)), Duration::MAX)
    }

    fn millis(time: f64) -> Option<Cost> {
        Some(Cost { seconds: time / 1000.0, bytes: 1.0 })
    }

    #[test]
    fn a_cost_that_grows_climbs_and_one_that_was_noise_does_not() {
        let mut ladder = ladder();
        let [usual, quadratic, noise] = [4.0, 12.0, 14.0].map(|time| {
            let number = ladder.add();
            assert_eq!(ladder.halvings(number), 4);
            ladder.note(number, millis(time));
            number
        });
        assert_eq!(ladder.climbers(0.1), [noise, quadratic]);
        assert_eq!(ladder.halvings(noise), 2);
        ladder.note(noise, millis(16.0));
        ladder.note(quadratic, millis(150.0));
        assert_eq!(ladder.climbers(0.1), [quadratic]);
        assert_eq!(ladder.halvings(quadratic), 0);
        ladder.note(quadratic, None);
        assert_eq!(ladder.climbers(0.05), [noise, usual]);
    }

    #[test]
    fn unusual_memory_climbs_however_fast_it_is() {
        let mut ladder = ladder();
        let number = ladder.add();
        ladder.note(number, Some(Cost { seconds: 0.001, bytes: 2.0 }));
        assert_eq!(ladder.climbers(1.0), [number]);
    }

    #[test]
    fn sizes_that_save_no_time_are_not_halved() {
        let rung =
            |halvings| Rung { halvings, usual: Cost::default(), work: Duration::from_millis(90) };
        assert_eq!(Ladder::new(&[rung(0), rung(1), rung(2)], Duration::ZERO).height(), 1);
    }
}
