//! problem.toml. This one schema both reads and writes it.

use super::parameter::Parameter;
use super::toml_text::{parse_toml, place};
use crate::{Expectation, Goal, Ranking};
use anyhow::{Result, bail, ensure};
use gavel_os::files;
use gavel_text::compare::{Allowance, Mode, Rules, Tolerance};
use gavel_text::units::{MIB, Size, Time};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use toml::Spanned;

pub const FILE_NAME: &str = "problem.toml";
pub const DEFAULT_TIME: Time = Time(Duration::from_secs(2));
pub(crate) const DEFAULT_MEMORY: Size = Size(256 * MIB);
pub(crate) const DEFAULT_OUTPUT: Size = Size(64 * MIB);
const MAX_PASSES: u32 = 1000;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub title: Option<String>,
    pub url: Option<String>,
    /// Lets `import` recognise the problem after its title or address was edited.
    pub import_id: Option<String>,
    /// Its source or its package, from the workspace's root.
    pub imported_from: Option<String>,
    /// These select it too. They are what it was called before an import.
    pub other_names: Vec<String>,
    /// A folder in `shared-cases/`, whose cases count as its own.
    pub shared_cases: Option<FileName>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Mode>,
    pub ignore_case: bool,
    pub tolerance: Option<Spanned<Tolerance>>,
    pub checker: Option<ExternalProgram>,
    pub interactive: bool,
    pub interactor: Option<ExternalProgram>,
    /// Describes the valid inputs.
    pub input_format: Option<String>,

    pub statement_allows: Option<Allowance>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub passes: Option<u32>,
    pub score: Option<Goal>,
    pub ranking: Option<Ranking>,
    /// Names for the first numbers of an input.
    pub fields: Vec<String>,
    /// By the name of the environment variable.
    pub tune: BTreeMap<String, Parameter>,
    pub generator: Option<ExternalProgram>,
    /// What an import could not carry over. While there is any, the problem is ERROR.
    pub undecided: Vec<String>,
    pub expect: BTreeMap<String, Expectation>,
    #[serde(rename = "case")]
    pub inline_cases: Vec<Spanned<InlineCase>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct InlineCase {
    pub name: Option<String>,
    #[serde(default)]
    pub input: String,
    pub output: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// The tools of AtCoder's heuristic contests.
    Ahc,
}

/// An external checker, interactor or generator. Its paths start at the case directory.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[serde(
    expecting = "a table like { command = [\"python3\", \"check.py\"], protocol = \"testlib\" }"
)]
pub struct ExternalProgram {
    pub command: Vec<String>,
    /// C or C++ files.
    pub sources: Vec<String>,
    /// Such as `c++17`.
    pub standard: Option<String>,
    /// A folder with a `run` script and perhaps a `build` script.
    pub scripts: Option<String>,
    /// A folder with a Cargo package, which has `binary`.
    pub package: Option<String>,
    pub binary: Option<String>,
    /// Passed after the protocol's own arguments.
    pub args: Vec<String>,
    pub protocol: Protocol,
    pub time_limit: Option<Time>,
    pub needs_answer: bool,
}

/// A name that cannot lead out of the folder that a case runs in.
#[derive(Clone, Debug, Hash, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let odd = |character: char| character.is_control() || "/\\:".contains(character);
        if matches!(name.as_str(), "" | "." | "..") || name.len() > 255 || name.contains(odd) {
            return Err(format!("{name:?} is not a plain file name like \"sort.in\""));
        }
        Ok(Self(name))
    }
}

/// `relative` is the path from the folder in which problem.toml belongs.
pub fn refuse_misnamed(path: &Path, relative: &str) -> Result<()> {
    let lowered = relative.trim_end().to_lowercase();
    let is_meant = lowered.strip_suffix(".txt").unwrap_or(&lowered) == FILE_NAME;
    ensure!(
        !is_meant || relative == FILE_NAME,
        "{} would be ignored; rename it to {FILE_NAME}",
        path.display()
    );
    Ok(())
}

impl ExternalProgram {
    /// All that may name a file or a folder.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        let lists = self.command.iter().chain(&self.sources).chain(&self.args);
        lists.chain(&self.scripts).chain(&self.package)
    }

    fn has_one_origin(&self) -> bool {
        let origins = [
            !self.command.is_empty(),
            !self.sources.is_empty(),
            self.scripts.is_some(),
            self.package.is_some(),
        ];
        origins.into_iter().filter(|&given| given).count() == 1
            && self.package.is_some() == self.binary.is_some()
    }
}

impl Config {
    /// Also returns the text, to which spans refer. A missing file means the defaults.
    pub fn load(path: &Path) -> Result<(Self, String)> {
        if path.symlink_metadata().is_err() {
            return Ok(Default::default());
        }
        let text = files::read_text(path)?;
        Ok((Self::parse(path, &text)?, text))
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let (config, shown): (Self, _) = (parse_toml(path, text)?, path.display());
        if let (Some(tolerance), Some(Mode::Exact)) = (&config.tolerance, config.compare) {
            let place = place(path, text, tolerance.span().start);
            bail!("{place}: a tolerance contradicts compare = \"exact\"; remove one of them");
        }
        for (key, program) in config.programs() {
            ensure!(
                program.has_one_origin(),
                "{shown}: give `{key}` either a `command`, C++ `sources`, `scripts`, or a `package` with its `binary`"
            );
        }
        let is_variable = |name: &String| !name.is_empty() && !name.contains(['=', '\0']);
        if let Some(name) = config.tune.keys().find(|name| !is_variable(name)) {
            bail!("{shown}: {name:?} under [tune] cannot name an environment variable; rename it");
        }
        let passes_fit = config.passes.is_none_or(|passes| (1..=MAX_PASSES).contains(&passes));
        ensure!(passes_fit, "{shown}: `passes` must be from 1 to {MAX_PASSES}");
        Ok(config)
    }

    /// Each with its key.
    pub fn programs(&self) -> impl Iterator<Item = (&'static str, &ExternalProgram)> {
        let all = [
            ("checker", &self.checker),
            ("interactor", &self.interactor),
            ("generator", &self.generator),
        ];
        all.into_iter().filter_map(|(key, program)| Some((key, program.as_ref()?)))
    }

    /// How to let Gavel allow it too. `None` if the settings allow it already.
    pub fn advice_on(&self, allowance: Allowance, problem: &str) -> Option<String> {
        let program = gavel_os::invocation::program();
        match allowance {
            Allowance::OtherAnswers => Some(format!("several answers may be right; `{program} add-checker {problem}` lets Gavel judge them")),
            Allowance::Tolerance(bound) => self.tolerance.is_none().then(|| {
                format!("the statement allows an error; `{program} set {problem} tolerance={bound:e}` lets Gavel allow it too")
            }),
        }
    }

    pub fn uses_ahc_tools(&self) -> bool {
        self.programs().any(|(_, program)| program.protocol == Protocol::Ahc)
    }

    /// Without the limits that equal the defaults. Every new problem.toml has those, chosen or not.
    pub fn without_default_limits(mut self) -> Self {
        let defaults = Self::default();
        self.time_limit.take_if(|it| *it == defaults.time_limit());
        self.memory_limit.take_if(|it| *it == defaults.memory_limit());
        self
    }

    pub fn time_limit(&self) -> Time {
        self.time_limit.unwrap_or(DEFAULT_TIME)
    }

    pub fn memory_limit(&self) -> Size {
        self.memory_limit.unwrap_or(DEFAULT_MEMORY)
    }

    pub fn output_limit(&self) -> Size {
        self.output_limit.unwrap_or(DEFAULT_OUTPUT)
    }

    pub fn rules(&self) -> Rules {
        let tolerance = self.tolerance.as_ref().map(|tolerance| *tolerance.get_ref());
        let mode = if tolerance.is_some() { Some(Mode::Tokens) } else { self.compare };
        Rules { mode: mode.unwrap_or(Mode::Lines), ignore_case: self.ignore_case, tolerance }
    }

    pub fn set_rules(&mut self, rules: Rules) {
        (self.compare, self.ignore_case) = (Some(rules.mode), rules.ignore_case);
        self.tolerance = rules.tolerance.map(|tolerance| Spanned::new(0..0, tolerance));
    }
}
