//! A Kattis (ICPC) problem package, legacy or current, and DOMjudge's additions to it.

mod default_validator;
mod rules;
mod submissions;
mod validators;

use super::folder::Folder;
use super::package::Package;
use super::{loose, solutions, yaml};
use anyhow::{Result, bail, ensure};
use gavel_os::files;
use gavel_text::units::{MAX_BYTES, MIB, Size};
use gavel_workspace::cases::Data;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use yaml_rust2::Yaml;

/// What the format gives as typical where a package sets none.
const DEFAULT_MEMORY_MIB: f64 = 2048.0;
const DEFAULT_OUTPUT_MIB: f64 = 8.0;
const DEFAULT_PASSES: f64 = 2.0;

/// What the package says of itself.
struct Description {
    /// problem.yaml.
    problem: Yaml,
    /// domjudge-problem.ini.
    ini: HashMap<String, String>,
    is_legacy: bool,
}

/// Each list of validator arguments that cases use, with how many do.
type ArgumentUses = BTreeMap<Vec<String>, usize>;

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    let description = Description::read(folder, package)?;
    let name = &description.problem["name"];
    let translations = yaml::entries(name).map(|(_, title)| title);
    let title = [name, &name["en"]].into_iter().chain(translations).find_map(yaml::text);
    package.settings.title = title.or(description.ini.get("name").cloned());
    read_limits(folder, &description, package)?;
    if description.is("submit-answer") {
        package.note("it takes answer files, but is judged here by running a solution");
    }
    let uses = add_cases(folder, &description, package)?;
    validators::wire(folder, &description, uses, package)?;
    let declared = submissions::declared(folder, description.is_legacy, package)?;
    solutions::add(folder, package, declared);
    let programs = package.support.iter_mut().filter(|(name, _)| !name.ends_with(".interaction"));
    for data in programs.map(|(_, data)| data).chain(package.solutions.values_mut()) {
        let Data::File(path) = &*data else { continue };
        let Ok(source) = files::read_text(path) else { continue };
        let filled = description.with_constants(&source);
        if filled != source {
            package.consulted.push(path.clone());
            *data = Data::Bytes(filled.into());
        }
    }
    Ok(())
}

impl Description {
    fn read(folder: &Folder, package: &mut Package) -> Result<Self> {
        let mut text_of =
            |file: &str| folder.file(file).map_or(Ok(String::new()), |it| package.consult(&it));
        let path = folder.root.join("problem.yaml");
        let problem = yaml::parse(&path, &text_of("problem.yaml")?)?;
        let is_legacy = match problem["problem_format_version"].as_str() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07-draft" | "2023-07" | "2025-09") => false,
            Some(other) => bail!(
                "{}: problem_format_version `{other}` is unknown; legacy and 2025-09 can be imported",
                path.display()
            ),
        };
        let bare = |text: &str| text.trim().trim_matches(['\'', '"']).to_owned();
        let ini = text_of("domjudge-problem.ini")?;
        let pairs = ini.lines().filter_map(|line| line.split_once('='));
        Ok(Self {
            problem,
            ini: pairs.map(|(key, value)| (bare(key), bare(value))).collect(),
            is_legacy,
        })
    }

    /// Whether `type` or the older `validation` has this word.
    fn is(&self, kind: &str) -> bool {
        ["type", "validation"]
            .iter()
            .any(|&key| yaml::words(&self.problem[key]).iter().any(|own| own == kind))
    }

    /// With each `{{name}}` and `{{name.variant}}` replaced.
    fn with_constants(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, constant) in yaml::entries(&self.problem["constants"]) {
            let plain = constant.as_str().or(constant["value"].as_str());
            let own = [name.to_owned(), format!("{name}.value")].map(|key| (key, plain));
            let variants = yaml::entries(constant)
                .map(|(key, value)| (format!("{name}.{key}"), value.as_str()));
            for (key, value) in own.into_iter().chain(variants) {
                text = value
                    .map(|value| text.replace(&format!("{{{{{key}}}}}"), value))
                    .unwrap_or(text);
            }
        }
        text
    }
}

fn read_limits(folder: &Folder, description: &Description, package: &mut Package) -> Result<()> {
    let limit = |key: &str| yaml::number(&description.problem["limits"][key]);
    // Legacy packages have no key for the time, and judges keep it in files of their own.
    let mut seconds =
        limit("time_limit").or(description.ini.get("timelimit").and_then(|it| it.parse().ok()));
    let hidden = folder.root.join(".timelimit");
    if seconds.is_none() && hidden.is_file() {
        seconds = package.consult(&hidden)?.trim().trim_matches(['\'', '"']).parse().ok();
    }
    package.set_time_limit(seconds.map(|seconds| seconds * 1000.0));
    package.set_memory_limit(Some(limit("memory").unwrap_or(DEFAULT_MEMORY_MIB) * MIB as f64));
    let output = limit("output").unwrap_or(DEFAULT_OUTPUT_MIB) * MIB as f64;
    package.settings.output_limit = Some(Size((output as u64).clamp(1, MAX_BYTES)));
    let passes = limit("validation_passes").unwrap_or(DEFAULT_PASSES).clamp(1.0, 1000.0);
    package.settings.passes = description.is("multi-pass").then_some(passes as u32);
    Ok(())
}

fn add_cases(
    folder: &Folder,
    description: &Description,
    package: &mut Package,
) -> Result<ArgumentUses> {
    let shared_args = validators::arguments(&description.problem["validator_flags"]);
    let own_args = own_arguments(folder, description, package)?;
    let mut uses = ArgumentUses::new();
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
        *uses
            .entry([&shared_args[..], nearest.map_or(&[][..], Vec::as_slice)].concat())
            .or_default() += 1;
    }
    // DOMjudge's oldest packages keep their cases at the root.
    if uses.is_empty() && !folder.files.contains("problem.yaml") {
        loose::add_cases(folder, package)?;
        uses.insert(shared_args, package.cases.len());
    }
    let root = folder.root.display();
    ensure!(!package.cases.is_empty(), "{root} has no .in files in data/sample or data/secret");
    Ok(uses)
}

/// The validator arguments that groups and cases set, by their paths without an extension.
fn own_arguments<'a>(
    folder: &'a Folder,
    description: &Description,
    package: &mut Package,
) -> Result<HashMap<&'a str, Vec<String>>> {
    let mut own_args = HashMap::new();
    for file in folder.below("data").filter(|file| file.ends_with(".yaml")) {
        let text = description.with_constants(&package.consult(&folder.root.join(file))?);
        let settings = yaml::parse(Path::new(file), &text)?;
        let owner = match file.rsplit_once('/') {
            Some((group, "testdata.yaml" | "test_group.yaml")) => group,
            _ => file.trim_end_matches(".yaml"),
        };
        let keys = ["output_validator_args", "output_validator_flags"].map(|key| &settings[key]);
        if let Some(args) = keys.into_iter().find(|value| !value.is_badvalue()) {
            own_args.insert(owner, validators::arguments(args));
        }
        if !yaml::words(&settings["args"]).is_empty() {
            let file = gavel_text::clip(file, 200);
            package.leave_undecided(format!(
                "{file} gives the solution arguments, which it will not get"
            ));
        }
    }
    Ok(own_args)
}
