//! The coverage of libraries, for a terminal and for a README.

use super::{Coverage, Module};
use gavel_os::ui::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use gavel_text::markdown::link;
use gavel_text::{count, escape, list};

fn summary(coverage: &Coverage) -> String {
    let verified = coverage.modules().filter(|module| module.is_verified()).count();
    let unreached: usize = coverage.modules().map(|module| module.unreached.len()).sum();
    format!(
        "{verified} of {} verified; {} that no passing problem reaches",
        count(coverage.modules().count(), "module"),
        count(unreached, "public function")
    )
}

/// Across all libraries, those that nothing verifies come first.
fn in_order(coverage: &Coverage) -> Vec<&Module> {
    let mut modules: Vec<&Module> = coverage.modules().collect();
    modules.sort_by_key(|module| module.is_verified());
    modules
}

pub fn human(coverage: &Coverage) -> String {
    let mut lines = Vec::new();
    for module in in_order(coverage) {
        let (style, state) =
            if module.is_verified() { (GREEN, "verified  ") } else { (RED, "unverified") };
        lines.push(format!("{} {}", paint(style.bold(), state), escape(&module.path)));
        let unreached = escape(module.unreached.join(", "));
        for (style, label, names) in [
            (DIM, "passing", list(&module.verified_by)),
            (RED, "failing", list(&module.failing)),
            (YELLOW, "not judged", list(&module.unjudged)),
            (YELLOW, "unreached", unreached),
        ] {
            lines.extend(
                (!names.is_empty())
                    .then(|| format!("  {} {names}", paint(style, format!("{label}:")))),
            );
        }
    }
    lines.push(paint(BOLD, summary(coverage)));
    lines.join("\n")
}

/// Its links start at the workspace's root.
pub fn markdown(coverage: &Coverage) -> String {
    let mut text = format!(
        "{}.\n\n| Module | Verified by | Failing | Unreached functions |\n|---|---|---|---|\n",
        summary(coverage)
    );
    let problems = |names: &[String]| {
        Vec::from_iter(names.iter().map(|name| link(name, &format!("crates/{name}")))).join(", ")
    };
    for module in in_order(coverage) {
        let verified =
            if module.is_verified() { problems(&module.verified_by) } else { "**nothing**".into() };
        let unreached =
            Vec::from_iter(module.unreached.iter().map(|name| format!("`{name}`"))).join(", ");
        text += &format!(
            "| {} | {verified} | {} | {unreached} |\n",
            link(&module.path, &module.path),
            problems(&module.failing)
        );
    }
    text
}
