//! `add-case`.

use crate::cli::AddCase;
use anyhow::{Context, Result, ensure};
use gavel_build::plan::{Plan, Profile, Solutions};
use gavel_os::invocation::program;
use gavel_os::{self as os, files, ui};
use gavel_stress::{Given, Helpers, Maker, described};
use gavel_text::compare::split::{lines, trim_end};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::store::{CaseNames, Store};
use gavel_workspace::{Problem, Role, Workspace, case_dir};
use std::path::Path;
use std::time::Duration;

const SEPARATOR: &[u8] = b"---";
/// `--brute` may be given a large case on purpose.
const BRUTE_TIME: Duration = Duration::from_secs(600);

pub fn add_case(workspace: &Workspace, args: &AddCase) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    problem.buildable()?;
    let suite = Suite::load_or_empty(&problem.name)?;
    if let Some(name) = &args.case {
        CaseNames::new(&suite.cases).check(name)?;
    }
    let (input, mut answer) = read_case(workspace, args)?;
    os::catch_interrupts()?;
    if args.brute {
        let plan = Plan::without_jury(&problem, &suite.config, &Solutions::Main)?;
        let Some(computed) = brute_answer(workspace, &plan, &suite, &input)? else { return Ok(1) };
        answer = Some(computed);
    }
    store(
        workspace,
        &problem,
        NewCase { name: args.case.clone(), input, answer, is_private: args.private },
    )
    .map(|()| 0)
}

pub struct NewCase {
    /// `None` for the next free number.
    pub name: Option<String>,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub is_private: bool,
}

pub fn store(workspace: &Workspace, problem: &Problem, case: NewCase) -> Result<()> {
    let NewCase { name, input, answer, is_private } = case;
    let suite = Suite::load_or_empty(&problem.name)?;
    if [&input].into_iter().chain(&answer).any(|bytes| gavel_text::is_utf16(bytes)) {
        ui::warning(
            "this is UTF-16, as PowerShell's `>` writes, and no judge sends that; save it as UTF-8",
        );
    }
    match described::of_problem(&problem.name, &suite) {
        Ok(description) => {
            if let Some(Err(misfit)) = description.map(|it| it.check(&input)) {
                ui::warning(format!("this input does not fit the description: {misfit}"));
            }
        }
        Err(error) => ui::warning(error),
    }
    let checkable = answer.is_some()
        || [&suite.config.checker, &suite.config.interactor].iter().any(|it| it.is_some())
        || [Role::Checker, Role::Interactor].into_iter().any(|role| problem.has(role));
    // Another command may have added cases while this one waited for its input.
    let mut store = Store::open(workspace)?;
    let mut names = CaseNames::new(&Suite::load_or_empty(&problem.name)?.cases);
    let name = name.unwrap_or_else(|| names.numbered(if is_private { "private" } else { "case" }));
    // This comes first, so that git never sees the case.
    if is_private {
        store.keep_out_of_git(&case_dir(&problem.name), &Case::file_names(&name))?;
    }
    let case = Case::new(name, Data::Bytes(input), answer.map(Data::Bytes));
    let path = store.add_case(&case_dir(&problem.name), &mut names, &case)?;
    let also = if case.answer.is_some() { " and its .out" } else { "" };
    let git = if is_private { ", which git ignores" } else { "" };
    ui::print(format!("added {}{also}{git}", gavel_text::escape(files::shown(&path))));
    if !checkable {
        ui::note(format!(
            "it is UNCHECKED until its answer is in {}; `{} accept {}` stores the solution's output there",
            files::shown(&path.with_extension("out")),
            program(),
            problem.name
        ));
    }
    Ok(())
}

/// `None` if the solution, which is built into the same program, does not compile.
fn brute_answer(
    workspace: &Workspace,
    plan: &Plan,
    suite: &Suite,
    input: &[u8],
) -> Result<Option<Vec<u8>>> {
    let name = &plan.problem.name;
    ensure!(
        plan.problem.has(Role::Stress),
        "{name} has no brute force; add one with `{} add-stress {name}`",
        program()
    );
    let engine = super::engine(workspace)?;
    if super::build_solution(&engine, plan, Profile::CHECKED)?.is_none() {
        return Ok(None);
    }
    let helpers = Helpers::build(&engine, plan, suite, Given::default())?;
    let answer = Maker::new(&engine, &helpers, BRUTE_TIME).answer(input)?;
    answer
        .map(Some)
        .with_context(|| format!("crates/{}/kit/stress.rs has no brute force", plan.problem.name))
}

fn read_case(workspace: &Workspace, args: &AddCase) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let stdin = Path::new("-");
    let input = args.input.as_deref().unwrap_or(stdin);
    let output = args.output.as_deref();
    ensure!(
        input != stdin || output != Some(stdin),
        "standard input can give only one of --input and --output"
    );
    let read = |path: &Path, prompt: &str| {
        if path != stdin {
            return files::read(&workspace.user_path(path));
        }
        let bytes = crate::prompt::read_stdin(prompt)?;
        ensure!(
            !bytes.is_empty(),
            "standard input was empty, so nothing was added; pipe the case in, or name files with --input and --output"
        );
        Ok(bytes)
    };
    if args.input.is_some() || output.is_some() || args.brute {
        return Ok((
            read(input, "the input")?,
            output.map(|path| read(path, "the answer")).transpose()?,
        ));
    }
    let both = read(stdin, "the input, a line of ---, and the answer")?;
    let separators: Vec<(usize, &[u8])> =
        lines(&both).filter(|(_, line)| trim_end(line) == SEPARATOR).collect();
    ensure!(
        separators.len() <= 1,
        "several lines are `---`, so it is unclear where the answer starts; use --input and --output"
    );
    Ok(match separators.first() {
        Some((at, line)) => (both[..*at].to_vec(), Some(both[at + line.len()..].to_vec())),
        None => (both.clone(), None),
    })
}
