//! `bundle`.

use super::run::build_one;
use crate::build::{Artifacts, Profile};
use crate::bundle::compile::{Attempt, compile};
use crate::bundle::{self, Bundle, SIGNATURE};
use crate::cancel::Cancel;
use crate::judge::archive::{Options, Session};
use crate::judge::{Judge, ProblemReport, Verdict};
use crate::report::human::Layout;
use crate::workspace::cases::Suite;
use crate::workspace::units::about_size;
use crate::workspace::{Problem, Role, Workspace};
use crate::{cli, files, text, ui};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;

/// The most that Codeforces takes.
const LARGE_BYTES: usize = 65_535;

pub fn bundle(workspace: &Workspace, args: &cli::Bundle) -> Result<u8> {
    let problem = workspace.problem(args.target.name.as_deref())?;
    let output = args.output.as_ref().map(|path| workspace.user_path(path));
    output.iter().try_for_each(|path| check_target(workspace, path))?;
    let roles: &[Role] = if args.no_check { &[] } else { &[Role::Checker, Role::Interactor] };
    let Some((_, artifacts)) = build_one(workspace, &problem, roles, Profile::Release)? else {
        return Ok(Verdict::CompileError.exit_code());
    };
    let bundles = bundle::bundles(&problem.name, &artifacts)?;
    let mut bundle = &bundles[0];
    if !args.no_check {
        let check = Check { workspace, problem: &problem, artifacts: &artifacts };
        let (checked, report) = check.run(&bundles)?;
        Cancel::default().check()?;
        ui::print_aside(Layout::new([], false, false).problem(&report));
        if report.verdict != Verdict::Accepted {
            files::replace(check.kept_path().as_ref(), checked.source.as_bytes())?;
            ui::error(format!(
                "the bundle did not pass, so it is only kept in {}; --no-check hands it over anyway",
                check.kept_path()
            ));
            return Ok(report.verdict.exit_code().max(1));
        }
        bundle = checked;
    }
    if !bundle.externals.is_empty() {
        let names: Vec<&str> = bundle.externals.iter().map(|it| it.package.as_str()).collect();
        ui::note(format!(
            "the judge must supply these crates, as AtCoder does: {}",
            names.join(", ")
        ));
    }
    let (bytes, size) = (bundle.source.as_bytes(), about_size(bundle.source.len() as u64));
    if bytes.len() > LARGE_BYTES {
        ui::warning(format!("the bundle is {size}, and Codeforces allows only 64 KB"));
    }
    match output.zip(args.output.as_ref()) {
        None => ui::emit(bytes)?,
        Some((path, typed)) => {
            files::write(&path, bytes)?;
            ui::print_aside(format!(
                "wrote {} ({size})",
                text::escape(typed.display().to_string())
            ));
        }
    }
    Ok(0)
}

/// Among the user's sources and cases, only an earlier bundle may be replaced.
fn check_target(workspace: &Workspace, path: &Path) -> Result<()> {
    let Ok(real) = fs::canonicalize(path) else { return Ok(()) };
    let stores = ["crates", "cases"].map(|dir| fs::canonicalize(workspace.root.join(dir)));
    let precious = stores.iter().flatten().any(|dir| real.starts_with(dir))
        || files::name(&real).starts_with("Cargo.");
    let is_bundle = || {
        files::read_text(&real).is_ok_and(|text| text.trim_end().ends_with(SIGNATURE.trim_end()))
    };
    // A bundle that was pasted into src/ is a solution now.
    let is_source = real.ancestors().take(4).any(|dir| dir.ends_with("src"));
    ensure!(
        !precious || (!is_source && is_bundle()),
        "{} is one of your own files; give -o another name",
        files::relative(&real, &workspace.root)
    );
    Ok(())
}

struct Check<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    artifacts: &'a Artifacts,
}

impl Check<'_> {
    fn kept_path(&self) -> String {
        let path = self.workspace.state.join("bundles").join(format!("{}.rs", self.problem.name));
        files::relative(&path, &self.workspace.root)
    }

    /// Judges the first of `bundles` that compiles.
    fn run<'b>(&self, bundles: &'b [Bundle]) -> Result<(&'b Bundle, ProblemReport)> {
        let (name, scratch) = (&self.problem.name, files::scratch_dir()?);
        let mut failure = (&bundles[0], String::new());
        for bundle in bundles {
            ui::status("compiling the bundle");
            let attempts = compile(self.workspace, bundle, scratch.path(), &self.kept_path())?;
            let Some(binary) = attempts.iter().find_map(|attempt| attempt.outcome.as_ref().ok())
            else {
                let [own, _] = attempts;
                failure = (bundle, own.outcome.err().unwrap_or_default());
                continue;
            };
            if !failure.1.is_empty() {
                ui::note(
                    "the bundle did not compile without the modules that look unused, so it has them all",
                );
            }
            attempts.iter().for_each(warn_of_edition);
            let report = self.judge(binary, scratch.path()).unwrap_or_else(|error| {
                ProblemReport::unjudged(name, Verdict::Error, format!("{error:#}"))
            });
            return Ok((bundle, report));
        }
        Ok((failure.0, ProblemReport::unjudged(name, Verdict::CompileError, failure.1)))
    }

    fn judge(&self, binary: &Path, scratch: &Path) -> Result<ProblemReport> {
        let (name, cancel) = (&self.problem.name, Cancel::default());
        let (suite, built) = (Suite::load(name)?, (binary.to_owned(), self.artifacts));
        let judge = Judge::new(self.workspace, self.problem, &suite, built, scratch, &cancel)?;
        let options = Options {
            profile: Profile::Release,
            filters: Vec::new(),
            fail_fast: false,
            use_cache: false,
        };
        Session::new(self.workspace, &options, suite.cases.len(), &cancel)
            .judge_suite(name, &judge, &suite)
    }
}

fn warn_of_edition(attempt: &Attempt) {
    if let Err(messages) = &attempt.outcome {
        ui::warning(format!(
            "the bundle does not compile under edition {}, so submit it under the other one\n  {}",
            attempt.edition,
            messages.lines().next().unwrap_or_default()
        ));
    }
}
