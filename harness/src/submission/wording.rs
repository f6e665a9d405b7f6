//! What `bundle` and `submit` say of a review.

use super::{Advice, Attacked, Decision, Review};
use gavel_judge::report::human::Layout;
use gavel_os::files;
use gavel_os::invocation::program;
use gavel_os::ui::{self, YELLOW, paint};
use gavel_text::{count, escape};
use gavel_workspace::state::StateDir;
use std::collections::BTreeSet;
use std::path::Path;

const LINE_COLUMNS: usize = 80;

/// The verdict of the cases in one line, and what else was tried.
pub fn print_pass(review: &Review) {
    let row = review.result.as_ref().map(|it| Layout::brief().row(it));
    row.into_iter().chain(tried(review)).for_each(ui::print_aside);
}

/// The failure, and why the file is refused. It fits in `rows`.
pub fn print_refusal(review: &Review, rows: usize) {
    let layout = Layout::brief();
    let mut ending = review.advice.lines();
    if let Decision::Refused { reason, kept } = &review.decision {
        let kept =
            kept.as_ref().map(|it| format!("\nthe file that was tried is {}", files::shown(it)));
        ending.push(ui::as_error(format!(
            "the bundle is refused: {reason}{}",
            kept.unwrap_or_default()
        )));
    }
    let rows = rows.saturating_sub(ui::rows(&ending.join("\n"), layout.view.columns));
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
    ending.iter().for_each(ui::print_aside);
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

/// Prints the advice that is new in full, and the rest in one line at most. A warning is new for
/// each problem, and a note only once in a workspace.
pub fn print_new_advice(advice: &Advice, state: &StateDir, problem: &str) {
    let (own_path, notes_path) = (state.advice(problem), state.shown_notes());
    let earlier = files::read_text(&own_path).unwrap_or_default();
    let shown_notes: BTreeSet<String> = files::read_json(&notes_path).unwrap_or_default();
    let entry = |line: &String| ui::unpaint(line) + "\n\n";
    _ = files::replace(&own_path, String::from_iter(advice.lines().iter().map(entry)).as_bytes());
    _ = files::write_json(
        &notes_path,
        &BTreeSet::from_iter(shown_notes.iter().chain(&advice.notes)),
    );

    let (old_notes, new_notes): (Vec<_>, Vec<_>) =
        advice.notes.iter().cloned().partition(|it| shown_notes.contains(it));
    let (old_warnings, new_warnings): (Vec<_>, Vec<_>) = advice
        .warnings
        .iter()
        .cloned()
        .partition(|it| earlier.contains(&entry(&ui::as_warning(it))));
    let new = Advice { notes: new_notes, warnings: new_warnings }.lines();
    new.iter().for_each(ui::print_aside);
    if new.is_empty() || !old_warnings.is_empty() {
        let old = Advice { notes: old_notes, warnings: old_warnings };
        in_one_line(&old, &own_path).into_iter().for_each(ui::print_aside);
    }
}

/// `path` is where it can be read in full.
fn in_one_line(advice: &Advice, path: &Path) -> Option<String> {
    let mut lines = advice.lines();
    if ui::rows(&lines.join("\n"), LINE_COLUMNS) <= 1 {
        return lines.pop();
    }
    let kinds = [(advice.warnings.len(), "warning"), (advice.notes.len(), "note")];
    let kinds = kinds.into_iter().filter(|(number, _)| *number > 0);
    let kinds = Vec::from_iter(kinds.map(|(number, noun)| count(number, noun))).join(" and ");
    let line = format!("{kinds} as before, in {}", escape(files::shown(path)));
    Some(if advice.warnings.is_empty() { line } else { paint(YELLOW, line) })
}
