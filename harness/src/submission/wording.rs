//! What `bundle` and `submit` say of a review.

use super::{Advice, Attacked, Decision, Review};
use gavel_judge::report::human::Layout;
use gavel_os::files;
use gavel_os::invocation::program;
use gavel_os::ui::{self, YELLOW, paint};
use gavel_text::{count, escape};
use std::path::Path;

/// The verdict of the cases in one line, and what else was tried.
pub fn print_pass(review: &Review) {
    let row = review.result.as_ref().map(|it| Layout::brief().row(it));
    row.into_iter().chain(tried(review)).for_each(ui::print_aside);
}

/// The failure, and why the file is refused. It fits in `rows`.
pub fn print_refusal(review: &Review, rows: usize) {
    let layout = Layout::brief();
    let error = match &review.decision {
        Decision::Refused { reason, kept } => {
            let kept = kept
                .as_ref()
                .map(|it| format!("\nthe file that was tried is {}", files::shown(it)));
            Some(format!("the bundle is refused: {reason}{}", kept.unwrap_or_default()))
        }
        _ => None,
    };
    let advice = review.advice.lines();
    let after = advice.iter().cloned().chain(error.iter().map(|it| format!("error: {it}")));
    let rows =
        rows.saturating_sub(ui::rows(&Vec::from_iter(after).join("\n"), layout.view.columns));
    match (&review.result, &review.attacked) {
        (result, Attacked::Failed(found)) => {
            result.iter().for_each(|it| ui::print_aside(layout.row(it)));
            ui::print_aside(found.in_words(&review.plan, None, rows.saturating_sub(1)));
        }
        (Some(result), _) => {
            let render = |layout: &Layout| layout.problem(result);
            let failure = result.lead.failures().next();
            ui::print_aside(layout.fitted(rows, failure, render, &tried(review).join("\n")));
        }
        (None, _) => {}
    }
    advice.iter().for_each(ui::print_aside);
    error.into_iter().for_each(ui::error);
}

fn tried(review: &Review) -> Vec<String> {
    match &review.attacked {
        Attacked::NotTried | Attacked::Failed(_) => Vec::new(),
        Attacked::NoInputs => {
            let name = &review.plan.problem.name;
            vec![format!("only its cases ran; `{} describe {name}` adds extreme inputs", program())]
        }
        Attacked::Survived(survival) => {
            let parts =
                [survival.summary.in_few_words()].into_iter().chain(survival.hunted.clone());
            let possible = survival.possible.iter().map(|it| it.words.clone());
            [Vec::from_iter(parts).join("; ")].into_iter().chain(possible).collect()
        }
    }
}

/// Prints the advice that is new in full, and the rest in one line. `memory` holds all of it then.
pub fn print_new_advice(advice: &Advice, memory: &Path) {
    let earlier = files::read_text(memory).unwrap_or_default();
    let is_known = |line: &String| earlier.split("\n\n").any(|it| it == ui::unpaint(line));
    let text: String = advice.lines().iter().map(|it| ui::unpaint(it) + "\n\n").collect();
    let is_remembered = files::replace(memory, text.as_bytes()).is_ok();
    let (known, new): (Vec<_>, Vec<_>) =
        advice.lines().into_iter().partition(|line| is_remembered && is_known(line));
    new.iter().for_each(ui::print_aside);
    if ui::rows(&known.join("\n"), Layout::brief().view.columns.min(80)) <= 1 {
        return known.iter().for_each(ui::print_aside);
    }
    let warnings = known.iter().filter(|line| ui::unpaint(line).starts_with("warning")).count();
    let kinds = [(warnings, "warning"), (known.len() - warnings, "note")];
    let kinds =
        kinds.iter().filter(|(number, _)| *number > 0).map(|&(number, noun)| count(number, noun));
    let line = format!(
        "{} as before, in {}",
        Vec::from_iter(kinds).join(" and "),
        escape(files::shown(memory))
    );
    ui::print_aside(if warnings > 0 { paint(YELLOW, line) } else { line });
}
