//! `bundle`.

use crate::cli;
use crate::guard::{Guard, OutputPath};
use crate::submission::{self, Checks, Decision, Options, Seen, clipboard, wording};
use anyhow::Result;
use gavel_bundle::SIGNATURE;
use gavel_os::ui;
use gavel_text as text;
use gavel_text::units::about_size;
use gavel_workspace::Workspace;
use std::path::Path;

pub fn bundle(workspace: &Workspace, args: &cli::Bundle) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    let is_bundle = |text: &str| text.trim_end().ends_with(SIGNATURE.trim_end());
    let admit =
        |path: &Path| Guard::new(workspace).admit(&workspace.user_path(path), "-o", is_bundle);
    let output = args.output.as_deref().map(admit).transpose()?;
    let options = Options {
        solution: args.solution.clone(),
        judge: args.judge.as_deref(),
        checks: if args.no_check { Checks::Nothing } else { Checks::Cases },
        seen: Seen::default(),
    };
    let review = submission::review(&super::engine(workspace)?, &problem, &options)?;
    let Decision::Ready(submission) = &review.decision else {
        wording::print_refusal(&review, usize::MAX);
        return Ok(review.exit_code());
    };
    wording::print_pass(&review);
    review.advice.lines().iter().for_each(ui::print_aside);
    deliver(&submission.source, args, output).map(|()| 0)
}

fn deliver(source: &str, args: &cli::Bundle, output: Option<OutputPath>) -> Result<()> {
    let size = about_size(source.len() as u64);
    if let Some((path, typed)) = output.as_ref().zip(args.output.as_ref()) {
        path.write(source.as_bytes())?;
        ui::print_aside(format!("wrote {} ({size})", text::escape(typed.display().to_string())));
    }
    if args.copy {
        ui::print_aside(clipboard::copy(source)?.in_words("the bundle", source));
    }
    if output.is_none() && !args.copy { ui::emit(source.as_bytes()) } else { Ok(()) }
}
