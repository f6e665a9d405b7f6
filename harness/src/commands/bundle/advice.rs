//! What may go wrong with a bundle on the judge, though it passed here.

use super::make::Submission;
use crate::address::{Judge, RustSupport, SMALLEST_SOURCE_LIMIT};
use crate::build::Built;
use crate::bundle::{Finished, first_call};
use crate::units::about_size;
use crate::{files, ui};

pub fn give(submission: &Submission, built: &Built, judge: Option<Judge>) {
    if let Some((finished, _)) = &submission.bundled {
        on_the_making(finished);
        on_crates(finished, judge);
        on_debug_output(&submission.source, built);
    }
    let (name, limit) =
        judge.map_or(("Codeforces", SMALLEST_SOURCE_LIMIT), |it| (it.name, it.max_source_bytes));
    if submission.source.len() > limit {
        let size = about_size(submission.source.len() as u64);
        ui::warning(format!(
            "the bundle is {size}, and {name} allows only {} KB",
            limit.div_ceil(1024)
        ));
    }
}

fn on_the_making(finished: &Finished) {
    if finished.needed_all_modules {
        ui::note(
            "the bundle did not compile without the modules that look unused, so it has them all",
        );
    }
    if finished.was_compacted {
        ui::note("to get nearer the size limit, the libraries lost their comments and indentation");
    }
    for (edition, error) in &finished.refusals {
        ui::warning(format!(
            "the bundle does not compile under edition {edition}, so submit it under another one\n  {error}"
        ));
    }
}

fn on_crates(finished: &Finished, judge: Option<Judge>) {
    let names: Vec<&str> = finished.bundle.externals.iter().map(|it| it.package.as_str()).collect();
    match (judge, names.join(", ")) {
        (Some(Judge { name, rust: RustSupport::None, .. }), _) => {
            ui::note(format!("{name} offers no Rust"))
        }
        _ if names.is_empty() => {}
        (Some(Judge { name, rust: RustSupport::StdOnly, .. }), crates) => {
            ui::warning(format!(
                "this will not compile on {name}, which supplies no crates; it uses {crates}"
            ));
        }
        (_, crates) => {
            ui::note(format!("the judge must supply these crates, as AtCoder does: {crates}"))
        }
    }
}

fn on_debug_output(bundle: &str, built: &Built) {
    // Many libraries replace `dbg!` with one that is silent on the judge.
    let is_replaced = ["macro_rules! dbg", " as dbg;"].iter().any(|sign| bundle.contains(sign));
    if is_replaced || first_call(bundle, "dbg").is_none() {
        return;
    }
    let mut sources = built.source_text().into_iter();
    if let Some((path, line)) =
        sources.find_map(|(path, text)| Some((path, first_call(&text, "dbg")?)))
    {
        ui::warning(format!(
            "{}:{line}: `dbg!` prints on the judge too, which can cost the time limit",
            files::shown(&path)
        ));
    }
}
