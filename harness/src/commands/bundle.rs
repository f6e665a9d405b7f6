//! `bundle`.

use crate::cli;
use crate::guard::{Guard, OutputPath};
use crate::submission::clipboard::{self, Copied};
use crate::submission::{self, Attacked, Checks, Decision, Options, Review, Submission};
use anyhow::Result;
use gavel_bundle::SIGNATURE;
use gavel_judge::report::human::Layout;
use gavel_os::{files, ui};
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
    };
    match report(submission::review(&super::engine(workspace)?, &problem, &options)?) {
        Prepared::Ready(submission) => deliver(&submission.source, args, output).map(|()| 0),
        Prepared::Failed { exit_code } => Ok(exit_code),
    }
}

pub enum Prepared {
    Ready(Box<Submission>),
    /// The reason has been printed.
    Failed {
        exit_code: u8,
    },
}

/// Prints what the user should know about the file.
pub fn report(review: Review) -> Prepared {
    let exit_code = review.exit_code();
    if let Some(result) = &review.result {
        ui::print_aside(Layout::brief().problem(result));
    }
    match &review.attacked {
        Attacked::NotPossible => {}
        Attacked::Survived(survival) => {
            ui::print_aside(survival.summary.in_words(&review.plan.settings));
            survival.hunted.iter().for_each(|words| ui::print_aside(format!("    {words}")));
            survival.possible.iter().for_each(|possible| ui::print_aside(&possible.words));
            survival.summary.gaps.iter().for_each(ui::warning);
            survival.summary.warnings.iter().for_each(ui::warning);
        }
        Attacked::Failed(found) => ui::print_aside(found.in_words(&review.plan, None, usize::MAX)),
    }
    review.advice.notes.iter().for_each(ui::note);
    review.advice.warnings.iter().for_each(ui::warning);
    match review.decision {
        Decision::Ready(submission) => return Prepared::Ready(submission),
        Decision::DoesNotCompile => {}
        Decision::Refused { reason, kept } => {
            let tried =
                kept.map(|path| format!("\nthe file that was tried is {}", files::shown(&path)));
            ui::error(format!("the bundle is refused: {reason}{}", tried.unwrap_or_default()));
        }
    }
    Prepared::Failed { exit_code }
}

pub fn copy(source: &str) -> Result<()> {
    let size = about_size(source.len() as u64);
    ui::print_aside(match clipboard::copy(source)? {
        Copied::Surely => format!("copied to the clipboard ({size})"),
        Copied::IfTheTerminalAllows => format!(
            "sent to the terminal's clipboard ({size}); some terminals must be set to allow that"
        ),
    });
    Ok(())
}

fn deliver(source: &str, args: &cli::Bundle, output: Option<OutputPath>) -> Result<()> {
    let size = about_size(source.len() as u64);
    if let Some((path, typed)) = output.as_ref().zip(args.output.as_ref()) {
        path.write(source.as_bytes())?;
        ui::print_aside(format!("wrote {} ({size})", text::escape(typed.display().to_string())));
    }
    if args.copy {
        copy(source)?;
    }
    if output.is_none() && !args.copy { ui::emit(source.as_bytes()) } else { Ok(()) }
}
