//! A Kattis (ICPC) problem package, legacy or current.

use super::folder::Folder;
use super::{Package, jury, yaml};
use crate::compare::{Mode, Rules, Tolerance};
use crate::units::{MAX_BYTES, MIB, Size};
use crate::workspace::Role;
use crate::workspace::cases::Data;
use crate::workspace::config::Protocol;
use crate::{files, text};
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use yaml_rust2::Yaml;

/// What the format gives as typical where a package sets none.
const DEFAULT_MEMORY_MIB: f64 = 2048.0;

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    let path = folder.root.join("problem.yaml");
    let problem = yaml::parse(&path, &package.consult(&path)?)?;
    let legacy = match yaml::text(&problem["problem_format_version"]).as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07-draft" | "2023-07" | "2025-09") => false,
        Some(other) => bail!(
            "{}: problem_format_version `{other}` is unknown; legacy and 2025-09 can be imported",
            path.display()
        ),
    };
    let name = &problem["name"];
    let translation = name.as_hash().and_then(|names| names.values().next());
    package.settings.title =
        [name, &name["en"]].into_iter().chain(translation).find_map(yaml::text);
    read_limits(folder, &problem["limits"], package)?;

    let kinds = [yaml::words(&problem["type"]), yaml::words(&problem["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    for (applies, note) in [
        (is("scoring") || is("score"), "scores were left out; every case must pass"),
        (is("multi-pass"), "it is multi-pass, and only the first pass is judged here"),
        (is("submit-answer"), "it takes answer files, but is judged here by running a solution"),
    ] {
        package.notes.extend(applies.then(|| note.to_owned()));
    }
    let shared_args = if legacy { yaml::words(&problem["validator_flags"]) } else { Vec::new() };
    let mut uses = add_cases(folder, &shared_args, package)?;
    uses.sort_by_key(|(_, cases)| std::cmp::Reverse(*cases));
    let validators = validators(folder);
    let custom = is("custom") || is("interactive") || (!legacy && !validators.is_empty());
    if custom {
        let role = if is("interactive") { Role::Interactor } else { Role::Checker };
        let mut validators = validators.into_iter();
        let parts = validators.next().map(|(_, parts)| parts).unwrap_or_default();
        jury::wire(package, role, Protocol::Kattis, uses[0].0.clone(), parts);
        for (name, _) in validators {
            package.note(format!("only one validator runs, so what {name} would reject passes"));
        }
    } else {
        let each: Vec<Rules> = uses.iter().map(|(args, _)| default_rules(args, package)).collect();
        each.into_iter()
            .reduce(stricter)
            .into_iter()
            .for_each(|rules| package.settings.set_rules(rules));
    }
    if uses.len() > 1 {
        let choice = if custom { "commonest" } else { "strictest" };
        let all = text::list(uses.iter().map(|(args, _)| format!("`{}`", args.join(" "))));
        package.note(format!(
            "validator arguments differ between cases ({all}); all get the {choice}"
        ));
    }
    Ok(())
}

fn read_limits(folder: &Folder, limits: &Yaml, package: &mut Package) -> Result<()> {
    let mut seconds = yaml::number(&limits["time_limit"]);
    // Legacy packages have no key for it, and judges keep it in these files.
    let number = |text: &str| text.trim().trim_matches(['\'', '"']).parse::<f64>().ok();
    let hidden = folder.root.join(".timelimit");
    if seconds.is_none() && hidden.is_file() {
        seconds = number(&package.consult(&hidden)?);
    }
    if let (None, Some(path)) = (seconds, folder.file("domjudge-problem.ini")) {
        let settings = package.consult(&path)?;
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        seconds = pairs.find(|(key, _)| key.trim() == "timelimit").and_then(|it| number(it.1));
    }
    package.set_time_limit(seconds.map(|seconds| seconds * 1000.0));
    let bytes = |mebibytes: f64| mebibytes * MIB as f64;
    package.set_memory_limit(Some(bytes(
        yaml::number(&limits["memory"]).unwrap_or(DEFAULT_MEMORY_MIB),
    )));
    let output = yaml::number(&limits["output"]).map(|limit| Size(bytes(limit) as u64));
    package.settings.output_limit = output.filter(|size| (1..=MAX_BYTES).contains(&size.0));
    Ok(())
}

/// Returns each list of validator arguments that cases use, with how many do.
fn add_cases(
    folder: &Folder,
    shared_args: &[String],
    package: &mut Package,
) -> Result<Vec<(Vec<String>, usize)>> {
    let mut own_args: HashMap<&str, Vec<String>> = HashMap::new();
    for file in folder.below("data").filter(|file| file.ends_with(".yaml")) {
        let path = folder.root.join(file);
        let settings = yaml::parse(&path, &package.consult(&path)?)?;
        let owner = match file.rsplit_once('/') {
            Some((group, "testdata.yaml" | "test_group.yaml")) => group,
            _ => file.trim_end_matches(".yaml"),
        };
        let keys = ["output_validator_args", "output_validator_flags"].map(|key| &settings[key]);
        if let Some(args) = keys.into_iter().find(|value| !value.is_badvalue()) {
            own_args.insert(owner, yaml::words(args));
        }
        if !settings["args"].is_badvalue() {
            package.note(format!("{file} gives the solution arguments, which it will not get"));
        }
    }
    let mut uses: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for file in folder.below("data/sample").chain(folder.below("data/secret")) {
        let name = &file["data/".len()..];
        if file.ends_with(".interaction") {
            package.support.push((name.to_owned(), Data::File(folder.root.join(file))));
        }
        let Some(stem) = file.strip_suffix(".in").filter(|_| !file.contains(".files/")) else {
            continue;
        };
        let answer = folder.file(&format!("{stem}.ans"));
        package.add_case(&stem["data/".len()..], folder.root.join(file), answer);
        let groups = stem.rmatch_indices('/').map(|(at, _)| &stem[..at]);
        let nearest = [stem].into_iter().chain(groups).find_map(|owner| own_args.get(owner));
        *uses.entry([shared_args, nearest.map_or(&[], Vec::as_slice)].concat()).or_default() += 1;
    }
    let root = folder.root.display();
    ensure!(!uses.is_empty(), "{root} has no .in files in data/sample or data/secret");
    Ok(Vec::from_iter(uses))
}

/// Each output validator's name and files.
fn validators(folder: &Folder) -> BTreeMap<String, Vec<(String, PathBuf)>> {
    let mut found: BTreeMap<String, Vec<(String, PathBuf)>> = BTreeMap::new();
    let headers: BTreeSet<&str> = folder
        .below("output_validators")
        .filter(|file| file.matches('/').count() == 1)
        .filter(|file| files::has_extension(file.as_ref(), jury::HEADER_EXTENSIONS))
        .collect();
    let part = |name: &str, file: &str| (name.to_owned(), folder.root.join(file));
    for file in folder.below("output_validator").chain(folder.below("output_validators")) {
        let (dir, rest) = file.split_once('/').unwrap_or_default();
        let (program, name) = match rest.split_once('/') {
            _ if dir == "output_validator" => (dir, rest),
            Some(nested) => nested,
            None => (rest, rest),
        };
        if !headers.contains(file) {
            found.entry(program.to_owned()).or_default().push(part(name, file));
        }
    }
    for (_, parts) in found.iter_mut().filter(|(name, parts)| **name == parts[0].0) {
        parts.extend(headers.iter().map(|file| part(&files::name(file.as_ref()), file)));
    }
    found
}

/// How Kattis's default validator compares under these arguments.
fn default_rules(args: &[String], package: &mut Package) -> Rules {
    let mut rules = Rules { ignore_case: true, ..Rules::plain(Mode::Tokens) };
    let mut args = args.iter().map(String::as_str);
    while let Some(flag) = args.next() {
        let (absolute, relative) = match flag {
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            _ => {
                match flag {
                    "case_sensitive" => rules.ignore_case = false,
                    "space_change_sensitive" => rules.mode = Mode::Exact,
                    _ => package.note(format!("the validator argument `{flag}` is unknown")),
                }
                continue;
            }
        };
        let usable = |bound: &f64| (0.0..if relative { 1.0 } else { f64::MAX }).contains(bound);
        let Some(bound) = args.next().and_then(|bound| bound.parse().ok()).filter(usable) else {
            package.note(format!("`{flag}` has no usable bound, so it was left out"));
            continue;
        };
        let tolerance = rules.tolerance.get_or_insert_default();
        tolerance.absolute = absolute.then_some(bound).or(tolerance.absolute);
        tolerance.relative = relative.then_some(bound).or(tolerance.relative);
    }
    if rules.mode == Mode::Exact && rules.tolerance.is_some() {
        package.note("`space_change_sensitive` was left out: a tolerance ignores spacing here");
        rules.mode = Mode::Tokens;
    }
    rules
}

/// Accepts only what both accept.
fn stricter(left: Rules, right: Rules) -> Rules {
    let least = |left: Option<f64>, right: Option<f64>| Some(left?.min(right?));
    let tolerance = left.tolerance.zip(right.tolerance).map(|(left, right)| Tolerance {
        absolute: least(left.absolute, right.absolute),
        relative: least(left.relative, right.relative),
    });
    Rules {
        mode: if left.mode == Mode::Exact { left.mode } else { right.mode },
        ignore_case: left.ignore_case && right.ignore_case,
        tolerance: tolerance.filter(|tolerance| *tolerance != Tolerance::default()),
    }
}
