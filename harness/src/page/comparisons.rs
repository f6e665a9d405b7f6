//! The comparisons of a page, in the words of the command.

use gavel_judge::history::comparison::{Comparison, Conclusion};
use gavel_judge::history::{Run, ScoredProblem};
use gavel_judge::report::comparison as wording;
use gavel_os::ui::unpaint;
use rayon::prelude::*;
use serde::Serialize;

/// The cases of all comparisons together. An interval takes a thousand steps for each.
const MOST_CASES: usize = 300_000;

#[derive(Serialize)]
pub struct Worded<'a> {
    old: &'a str,
    new: &'a str,
    conclusion: Conclusion,
    verdict: String,
    gain: String,
    tally: String,
    warnings: Vec<String>,
}

/// As many as there is time for. The runs that come first in `runs` are compared with all others.
pub fn of<'a>(runs: &[(&'a str, &'a Run)], problem: &ScoredProblem) -> Vec<Worded<'a>> {
    let pairs = (0..runs.len())
        .flat_map(|one| (one + 1..runs.len()).flat_map(move |other| [(other, one), (one, other)]));
    let cases = runs.iter().map(|(_, run)| run.cases.len()).max().unwrap_or(0).max(1);
    let pairs = Vec::from_iter(pairs.take((MOST_CASES / cases).max(2)));
    let word = |(old, new): (usize, usize)| {
        let [(old, before), (new, now)] = [runs[old], runs[new]];
        let comparison = Comparison::new(problem.measure(), before, now);
        let warnings = [wording::left_out(&comparison), wording::disagreement(&comparison)];
        Worded {
            old,
            new,
            conclusion: comparison.conclusion,
            verdict: unpaint(&wording::conclusion(old, &comparison)),
            gain: wording::gain(&comparison),
            tally: wording::tally(&comparison),
            warnings: warnings.iter().flatten().map(|it| unpaint(it)).collect(),
        }
    };
    pairs.into_par_iter().map(word).collect()
}
