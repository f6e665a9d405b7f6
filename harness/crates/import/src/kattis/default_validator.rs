//! Kattis's default validator, as a way to compare.

use crate::package::Package;
use gavel_text::compare::{Mode, Rules, Tolerance};

/// How Kattis's default validator compares under these arguments.
pub fn rules(args: &[String], package: &mut Package) -> Rules {
    let mut rules = Rules { ignore_case: true, ..Rules::plain(Mode::Tokens) };
    let mut args = args.iter().map(String::as_str);
    while let Some(flag) = args.next() {
        let (absolute, relative) = match flag {
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            _ => {
                match flag {
                    "case_sensitive" => rules.ignore_case = false,
                    "space_change_sensitive" => rules.mode = Mode::Exact,
                    _ => package
                        .leave_undecided(format!("the validator argument `{flag}` is unknown")),
                }
                continue;
            }
        };
        let usable = |bound: &f64| (0.0..if relative { 1.0 } else { f64::MAX }).contains(bound);
        let Some(bound) = args.next().and_then(|bound| bound.parse().ok()).filter(usable) else {
            package.note(format!("`{flag}` has no usable bound, so it was left out"));
            continue;
        };
        let tolerance = rules.tolerance.get_or_insert_default();
        tolerance.absolute = absolute.then_some(bound).or(tolerance.absolute);
        tolerance.relative = relative.then_some(bound).or(tolerance.relative);
    }
    if rules.mode == Mode::Exact && rules.tolerance.is_some() {
        package.leave_undecided(
            "`space_change_sensitive` was left out: a tolerance ignores spacing here",
        );
        rules.mode = Mode::Tokens;
    }
    rules
}

/// Accepts only what both accept.
pub fn stricter(left: Rules, right: Rules) -> Rules {
    let least = |left: Option<f64>, right: Option<f64>| Some(left?.min(right?));
    let tolerance = left.tolerance.zip(right.tolerance).map(|(left, right)| Tolerance {
        absolute: least(left.absolute, right.absolute),
        relative: least(left.relative, right.relative),
    });
    Rules {
        mode: if left.mode == Mode::Exact { left.mode } else { right.mode },
        ignore_case: left.ignore_case && right.ignore_case,
        tolerance: tolerance.filter(|tolerance| *tolerance != Tolerance::default()),
    }
}
