//! A problem's description of its input, checked against its cases.

use anyhow::{Context, Result, anyhow};
use gavel_input::description::Description;
use gavel_os::files;
use gavel_os::ui;
use gavel_workspace::cases::{Case, Data, Suite, other_answer_stem};
use gavel_workspace::journal::Step;
use gavel_workspace::store::Store;
use gavel_workspace::{Workspace, case_dir, config};
use std::path::Path;

/// In a problem's case directory. Nothing looks for cases in a hidden folder.
const ASIDE_DIR: &str = ".aside";
/// How the name of a case starts whose output differs from that of its tests one by one.
pub(crate) const SPLIT: &str = "split";
/// The same, for one whose output differs from that of a slow solution.
pub(crate) const DIFFERS: &str = "differs";

pub fn of_problem(problem: &str, suite: &Suite) -> Result<Option<Description>> {
    let path = case_dir(problem).join(config::FILE_NAME);
    let parsed = suite.config.input_format.as_deref().map(Description::parse).transpose();
    parsed.with_context(|| format!("`input-format` in {}", files::shown(&path)))
}

/// A description that the user's cases fit and whose inputs can be made, with a small one of those.
pub fn vetted(text: &str, cases: &[Case]) -> Result<(Description, Option<String>)> {
    let description = Description::parse(&text.replace("\r\n", "\n"))?;
    check_cases(Some(&description), cases.iter().filter(|case| !is_generated(case)))?;
    description.with_example()
}

/// Fails with the first case that does not fit.
pub fn check_cases<'a>(
    description: Option<&Description>,
    cases: impl IntoIterator<Item = &'a Case>,
) -> Result<()> {
    let Some(description) = description else { return Ok(()) };
    cases.into_iter().try_for_each(|case| {
        description.check(&case.input.read()?).map_err(|misfit| {
            let name = gavel_text::clip(&case.name, 80);
            anyhow!("the case `{name}` does not fit the description: {misfit}\ncorrect the description, or delete the case if it is not a valid input")
        })
    })
}

/// Whether it has the name and the place of a case that a search saves.
pub fn is_generated(case: &Case) -> bool {
    let is_own_file = |path: &Path| files::parent(files::parent(path)).ends_with("cases");
    is_generated_name(&case.name) && case.input.path().is_some_and(|path| is_own_file(path))
}

pub fn is_generated_name(name: &str) -> bool {
    let Some((stem, rest)) = name.split_once('-') else { return false };
    stem == "max" || ["stress", SPLIT, DIFFERS].contains(&stem) && rest.parse::<u32>().is_ok()
}

/// A generated case that does not fit was made from a description that has since been corrected.
pub fn set_aside_misfits(workspace: &Workspace, problem: &str) -> Result<()> {
    // Whoever needs these reports what is wrong with them.
    let description = Suite::without_cases(problem).and_then(|it| of_problem(problem, &it));
    let (Ok(Some(description)), Ok(suite)) = (description, Suite::without_shared_cases(problem))
    else {
        return Ok(());
    };
    let (generated, own): (Vec<_>, Vec<_>) = suite.cases.iter().partition(|it| is_generated(it));
    for case in generated {
        if let Err(misfit) = description.check(&case.input.read()?) {
            // Then it is the description that is wrong.
            if check_cases(Some(&description), own.iter().copied()).is_err() {
                break;
            }
            let dir = set_aside(workspace, problem, case)?;
            let name = gavel_text::escape(&case.name);
            ui::note(format!(
                "the generated case `{name}` does not fit the description, so it was moved to {dir}: {misfit}"
            ));
        }
    }
    Ok(())
}

/// Returns where its input is now.
fn set_aside(workspace: &Workspace, problem: &str, case: &Case) -> Result<String> {
    let (mut store, dir) = (Store::open(workspace)?, case_dir(problem).join(ASIDE_DIR));
    if !dir.join(".gitignore").exists() {
        store.add_file(&dir.join(".gitignore"), "*\n".as_bytes())?;
    }
    let names = (2..).map(|copy| format!("{}-{copy}", case.name));
    let is_free =
        |name: &String| ["in", "out"].iter().all(|it| !dir.join(format!("{name}.{it}")).exists());
    let name = [case.name.clone()].into_iter().chain(names).find(is_free).unwrap_or_default();
    let step = |data: &Data, file: String| {
        Some(Step::Move { from: data.path()?.clone(), to: dir.join(file) })
    };
    let mut steps = Vec::from_iter(step(&case.input, format!("{name}.in")));
    steps.extend(case.answer.as_ref().and_then(|it| step(it, format!("{name}.out"))));
    for (other, number) in case.other_answers.iter().zip(1..) {
        steps.extend(step(other, format!("{}.out", other_answer_stem(&name, number))));
    }
    store.apply(&[steps])?;
    Ok(gavel_text::escape(files::shown(&dir.join(format!("{name}.in")))))
}
