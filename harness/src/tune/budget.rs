//! How the runs and the time are shared between the search and the final check of its winner.

use std::time::Duration;

const DEFAULT_RUNS: usize = 1000;
/// The check takes about a tenth of the runs, two for each case.
const RUNS_PER_CHECKED_CASE: usize = 20;
const FEWEST_CHECKED_CASES: usize = 12;

#[derive(Clone, Copy)]
pub struct Budget {
    runs: Option<usize>,
    time: Option<Duration>,
    /// How many cases the search never sees.
    held_out: usize,
}

/// What has been used, by earlier commands too.
#[derive(Clone, Copy)]
pub struct Spent {
    pub search_runs: usize,
    pub search_time: Duration,
    /// In the checks of winners.
    pub check_runs: usize,
}

/// A third of the cases, or more if they are few.
pub fn held_out(cases: usize) -> usize {
    (cases / 3).max(FEWEST_CHECKED_CASES.min(cases / 2))
}

impl Budget {
    pub fn new(runs: Option<usize>, time: Option<Duration>, held_out: usize) -> Self {
        Self { runs: runs.or(time.is_none().then_some(DEFAULT_RUNS)), time, held_out }
    }

    /// On how many cases the winner meets the defaults.
    pub fn checked_cases(self, spent: Spent) -> usize {
        let wanted = (spent.search_runs / RUNS_PER_CHECKED_CASE).max(FEWEST_CHECKED_CASES);
        wanted.min(self.held_out).min(self.runs.map_or(usize::MAX, |runs| runs / 4))
    }

    /// The used share of the budget, with the check counted in. The search ends at 1.
    pub fn progress(self, spent: Spent) -> f64 {
        let with_check = (spent.search_runs + 2 * self.checked_cases(spent)) as f64;
        let of_runs = self.runs.map_or(0.0, |runs| {
            // One more run may add a case to the check.
            let next = Spent { search_runs: spent.search_runs + 1, ..spent };
            let room = runs.saturating_sub(2 * self.checked_cases(next) + spent.check_runs);
            if room == 0 { 1.0 } else { spent.search_runs as f64 / room as f64 }
        });
        let of_time = self.time.map_or(0.0, |time| {
            // The search gets at least half of the time.
            let stretch = (with_check / spent.search_runs.max(1) as f64).min(2.0);
            stretch * spent.search_time.as_secs_f64() / time.as_secs_f64()
        });
        of_runs.max(of_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_and_the_check_together_stay_within_the_runs() {
        for runs in 4..700 {
            let budget = Budget::new(Some(runs), None, 30);
            let spent =
                |search_runs| Spent { search_runs, search_time: Duration::ZERO, check_runs: 0 };
            let end = (0..).map(spent).find(|&it| budget.progress(it) >= 1.0).unwrap();
            let total = end.search_runs + 2 * budget.checked_cases(end);
            assert!(total <= runs && total + 2 >= runs, "{total} of {runs}");
        }
    }
}
