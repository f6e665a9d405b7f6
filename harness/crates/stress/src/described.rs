//! A problem's description of its input, checked against its cases.

use anyhow::{Context, Result, anyhow};
use gavel_input::description::Description;
use gavel_os::files;
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::{case_dir, config};

pub fn of_problem(problem: &str, suite: &Suite) -> Result<Option<Description>> {
    let path = case_dir(problem).join(config::FILE_NAME);
    let parsed = suite.config.input_format.as_deref().map(Description::parse).transpose();
    parsed.with_context(|| format!("`input-format` in {}", files::shown(&path)))
}

/// A description that all cases fit and whose inputs can be made, with a small one of those.
pub fn vetted(text: &str, cases: &[Case]) -> Result<(Description, Option<String>)> {
    let description = Description::parse(&text.replace("\r\n", "\n"))?;
    check_cases(Some(&description), cases)?;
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
