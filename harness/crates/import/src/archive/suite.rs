//! A test suite of cargo-compete: the cases, the time limit and the comparison.

use crate::naming::Identity;
use crate::package::Package;
use crate::privacy::Repositories;
use crate::yaml;
use anyhow::{Context, Result, anyhow, bail};
use gavel_os::files;
use gavel_text::compare::{Mode, Rules, Tolerance};
use gavel_text::units::Time;
use gavel_workspace::cases::{Case, Data};
use gavel_workspace::config::ExternalProgram;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use yaml_rust2::Yaml;

/// Calls a suite's checker from testlib's protocol. A command that is not there is no rejection.
const CHECKER_ADAPTER: &str = r#"export INPUT="$1" ACTUAL_OUTPUT="$2" EXPECTED_OUTPUT="$3"
bash checker/command.sh
case $? in 0) exit 0 ;; 126 | 127) exit 127 ;; *) exit 1 ;; esac
"#;

pub fn read(path: &Path, package: &mut Package) -> Result<()> {
    let suite = yaml::parse(path, &package.consult(path)?)?;
    let shown = path.display();
    match suite["type"].as_str() {
        Some("Batch" | "Unsubmittable") => {}
        Some("Interactive") => package.settings.interactive = true,
        _ => bail!("{shown} is no suite of cargo-compete: its `type` is not Batch or Interactive"),
    }
    let listed = suite["cases"].as_vec().map_or(&[][..], Vec::as_slice);
    let extensions = suite["extend"].as_vec().map_or(&[][..], Vec::as_slice);
    let time_limit =
        |holder: &Yaml| holder["timelimit"].as_str().map(str::parse::<Time>).transpose();
    let parsed = |holder: &Yaml| time_limit(holder).map_err(|cause| anyhow!("{shown}: {cause}"));
    package.settings.time_limit = parsed(&suite)?;
    read_match(&suite["match"], package).with_context(|| shown.to_string())?;
    for entry in listed.iter().chain(extensions) {
        let own_time = parsed(entry)?.is_some_and(|own| Some(own) != package.settings.time_limit);
        if own_time || (yaml::is_given(&entry["match"]) && entry["match"] != suite["match"]) {
            package.leave_undecided(
                "some cases have a `match` or `timelimit` of their own; here all get the suite's",
            );
        }
    }
    for (case, number) in listed.iter().zip(1..) {
        let data = |key: &str| yaml::text(&case[key]).map(|text| Data::Bytes(text.into()));
        let input = data("in").with_context(|| format!("{shown}: case {number} has no `in`"))?;
        let name = yaml::text(&case["name"]).unwrap_or(format!("sample-{number}"));
        package.cases.push(Case::new(name, input, data("out")));
    }
    extensions.iter().try_for_each(|extension| add_files(path, extension, package))
}

fn read_match(matcher: &Yaml, package: &mut Package) -> Result<()> {
    let rules = match (matcher.as_str(), yaml::entries(matcher).next()) {
        (Some("Exact"), _) => Rules::plain(Mode::Exact),
        (Some("Lines"), _) => Rules::plain(Mode::Lines),
        (Some("SplitWhitespace"), _) => Rules::plain(Mode::Tokens),
        (_, Some(("Float", bounds))) => {
            let bound = |key: &str, end: f64| {
                yaml::number(&bounds[key]).filter(|it| (0.0..end).contains(it))
            };
            let relative = bound("relative_error", 1.0);
            let absolute = bound("absolute_error", f64::MAX).or(relative.is_none().then_some(0.0));
            Rules {
                tolerance: Some(Tolerance { absolute, relative }),
                ..Rules::plain(Mode::Tokens)
            }
        }
        (_, Some(("Checker", checker))) => {
            add_checker(checker["cmd"].as_str().context("its Checker has no `cmd`")?, package);
            return Ok(());
        }
        _ if !yaml::is_given(matcher) => return Ok(()),
        _ => bail!("its `match` is not Exact, Lines, SplitWhitespace, Float or Checker"),
    };
    package.settings.set_rules(rules);
    Ok(())
}

fn add_checker(command: &str, package: &mut Package) {
    for (name, text) in [("checker/check.sh", CHECKER_ADAPTER), ("checker/command.sh", command)] {
        package.support.push((name.into(), Data::Bytes(text.into())));
    }
    let words = vec!["bash".into(), "checker/check.sh".into()];
    package.settings.checker =
        Some(ExternalProgram { command: words, ..ExternalProgram::default() });
    if gavel_text::has_word(command, "cargo") {
        package.leave_undecided("checker/command.sh calls cargo, and now runs in the case directory, outside its package");
    }
}

/// The files that a `Text` extension names. Its folder may be absent.
fn add_files(suite: &Path, extension: &Yaml, package: &mut Package) -> Result<()> {
    let dir =
        files::normalize(&suite.with_file_name(extension["path"].as_str().unwrap_or_default()));
    if extension["type"].as_str() != Some("Text") || !dir.is_dir() {
        return Ok(());
    }
    let all = files::walk(&dir)?;
    let matching = |key: &str| -> Vec<&PathBuf> {
        let glob = extension[key]
            .as_str()
            .and_then(|it| glob::Pattern::new(it.trim_start_matches('/')).ok());
        all.iter()
            .filter(|file| glob.as_ref().is_some_and(|it| it.matches(&files::relative(file, &dir))))
            .collect()
    };
    let mut answers = by_name(&matching("out"));
    for (name, input) in by_name(&matching("in")) {
        package.add_case(&name, input, answers.remove(&name));
    }
    Ok(())
}

/// A file is named by its stem. Where stems repeat, the folders in which the files differ count too.
fn by_name(paths: &[&PathBuf]) -> BTreeMap<String, PathBuf> {
    let mut by_stem: BTreeMap<String, Vec<&PathBuf>> = BTreeMap::new();
    paths.iter().for_each(|&path| by_stem.entry(files::stem(path)).or_default().push(path));
    let mut named = BTreeMap::new();
    for (stem, twins) in by_stem {
        for &path in &twins {
            let is_telling = |(at, part): &(usize, &OsStr)| {
                twins.iter().any(|twin| twin.iter().nth(*at) != Some(part))
            };
            let folders = files::parent(path).iter().enumerate().filter(is_telling);
            let name: String =
                folders.map(|(_, part)| format!("{}/", part.to_string_lossy())).collect();
            let name = name + &stem;
            let name = if named.contains_key(&name) {
                format!("{name}-{}", files::name(path))
            } else {
                name
            };
            named.insert(name, path.clone());
        }
    }
    named
}

pub fn is_suite(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["yml", "yaml"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// A suite that no package claims still gives cases, limits and a comparison.
pub fn read_lone_suite(path: &Path) -> Result<Package> {
    let identity = Identity::of_folder(&path.with_extension(""));
    let mut package = Package { identity, ..Default::default() };
    read(path, &mut package)?;
    let dir = gavel_os::real_path(files::parent(path))?;
    package.find_private(&mut Repositories::around(&dir)?, &dir).map(|()| package)
}
