//! What a search concluded, for the terminal and for the page.

use super::{Values, as_params};
use gavel_judge::history::comparison::{Comparison, Conclusion};
use gavel_judge::report;
use gavel_os::ui::{GREEN, YELLOW, paint};
use gavel_text::count;

pub fn assignments(values: &Values) -> Vec<String> {
    as_params(values).iter().map(|(name, value)| format!("{name}={value}")).collect()
}

pub fn verdict(comparison: &Comparison) -> Vec<String> {
    let cases = comparison.pairs.len();
    let failed_before = comparison.pairs.iter().filter(|it| it.before.score.is_none()).count();
    let failed_now = comparison.pairs.iter().filter(|it| it.now.score.is_none()).count();
    let mut lines = vec![
        format!("against the defaults, on {} that the search never saw:", count(cases, "case")),
        format!("  {}", report::comparison::tally(comparison)),
        format!("  {}", report::comparison::gain(comparison)),
    ];
    if failed_before + failed_now > 0 {
        lines.push(paint(
            YELLOW,
            format!(
                "  the best values failed {failed_now} of them, and the defaults {failed_before}"
            ),
        ));
    }
    let doubt = match comparison.conclusion {
        Conclusion::Better => {
            lines.push(paint(
                GREEN.bold(),
                "confirmed: these values beat the defaults by more than noise",
            ));
            return lines;
        }
        Conclusion::Same => {
            "nothing was found: the scores are the same; check that the solver reads its parameters"
        }
        Conclusion::Worse => "nothing was found: the defaults are better, so keep them",
        Conclusion::Noise => "nothing was found: this much could be noise, so keep the defaults",
        Conclusion::TooFew => "nothing was found: too few cases differ to tell this from noise",
        Conclusion::Starved | Conclusion::ScorerChanged => {
            "not confirmed: other work starved the cases of CPU; close it, or lower -j"
        }
    };
    lines.push(paint(YELLOW.bold(), doubt));
    lines
}
