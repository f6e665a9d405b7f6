//! A package's output validator: the default one, or a program of its own.

use super::{ArgumentUses, Description, default_validator};
use crate::folder::Folder;
use crate::jury::{self, Parts};
use crate::package::Package;
use crate::yaml;
use anyhow::Result;
use gavel_os::files;
use gavel_text::units::{MAX_TIME, Time};
use gavel_workspace::cases::Data;
use gavel_workspace::config::Protocol;
use gavel_workspace::{Goal, Role};
use std::collections::BTreeMap;
use std::time::Duration;
use yaml_rust2::Yaml;

const DEFAULT_SECONDS: f64 = 60.0;

/// A text, a list, a mapping with `name` and `flags`, or one from a validator's name to its own.
pub fn arguments(value: &Yaml) -> Vec<String> {
    if !value.is_hash() {
        return yaml::words(value);
    } else if yaml::is_given(&value["flags"]) {
        return yaml::words(&value["flags"]);
    }
    let of_entry = |(key, value): (&str, &Yaml)| match key {
        "name" => Vec::new(),
        _ if key.starts_with("float_") => [vec![key.to_owned()], yaml::words(value)].concat(),
        _ => yaml::words(value),
    };
    yaml::entries(value).flat_map(of_entry).collect()
}

pub(super) fn wire(
    folder: &Folder,
    description: &Description,
    uses: ArgumentUses,
    package: &mut Package,
) -> Result<()> {
    let programs = programs(folder);
    let is_interactive =
        description.is("interactive") || description.ini.contains_key("special_run");
    let is_custom = is_interactive
        || description.is("custom")
        || description.ini.contains_key("special_compare")
        || (!description.is_legacy && !programs.is_empty());
    let all_args = gavel_text::list(uses.keys().map(|args| format!("`{}`", args.join(" "))));
    let differing =
        (uses.len() > 1).then(|| format!("validator arguments differ between cases ({all_args})"));
    if is_custom {
        let commonest = uses.into_iter().max_by_key(|(_, cases)| *cases).unwrap_or_default().0;
        let role = if is_interactive { Role::Interactor } else { Role::Checker };
        wire_program(description, role, commonest, programs, package);
        differing
            .into_iter()
            .for_each(|it| package.leave_undecided(it + "; all get the commonest"));
    } else {
        let each: Vec<_> =
            uses.keys().map(|args| default_validator::rules(args, package)).collect();
        let strictest = each.into_iter().reduce(default_validator::stricter);
        if let Some(rules) = strictest {
            package.settings.set_rules(rules);
        }
        package.notes.extend(differing.map(|it| it + "; all get the strictest"));
    }
    if description.is("scoring") && package.settings.score.is_none() {
        package.note("scores were left out; every case must pass");
    }
    Ok(())
}

fn wire_program(
    description: &Description,
    role: Role,
    args: Vec<String>,
    programs: BTreeMap<String, Parts>,
    package: &mut Package,
) {
    let mut programs = programs.into_iter();
    let parts = programs.next().map(|(_, parts)| parts).unwrap_or_default();
    if description.is("score") || (description.is("scoring") && parts.iter().any(gives_scores)) {
        let objectives =
            ["grading", "scoring"].map(|key| description.problem[key]["objective"].as_str());
        package.settings.score =
            Some(if objectives.contains(&Some("min")) { Goal::Min } else { Goal::Max });
    }
    jury::wire(package, role, Protocol::Kattis, args, parts);
    let seconds = yaml::number(&description.problem["limits"]["validation_time"]);
    let seconds =
        seconds.filter(|it| (1.0..=MAX_TIME.as_secs_f64()).contains(it)).unwrap_or(DEFAULT_SECONDS);
    if let Some(program) = jury::slot(package, role) {
        program.time_limit = Some(Time(Duration::from_secs_f64(seconds)));
    }
    for (name, _) in programs {
        package.leave_undecided(format!(
            "only one validator runs, so what {name} would reject passes"
        ));
    }
}

/// The usual header offers scores to every validator, so it tells nothing.
fn gives_scores((name, data): &(String, Data)) -> bool {
    let mentions = |source: &[u8]| {
        let signs = ["score.txt", "score_multiplier.txt", "with_score"];
        signs.iter().any(|sign| memchr::memmem::find(source, sign.as_bytes()).is_some())
    };
    !files::has_extension(name.as_ref(), jury::HEADER_EXTENSIONS)
        && data.read().is_ok_and(|it| mentions(&it))
}

/// Each output validator's files, by its name.
fn programs(folder: &Folder) -> BTreeMap<String, Parts> {
    let part = |name: &str, file: &str| (name.to_owned(), Data::File(folder.root.join(file)));
    let is_header = |file: &str| files::has_extension(file.as_ref(), jury::HEADER_EXTENSIONS);
    let below =
        |dir: &'static str| folder.below(dir).map(move |file| (&file[dir.len() + 1..], file));
    // `output_validator` is itself the program, unless all of it is one folder further down.
    if below("output_validator").any(|(name, _)| !name.contains('/')) {
        let parts = below("output_validator").map(|(name, file)| part(name, file));
        return BTreeMap::from([("output_validator".to_owned(), parts.collect())]);
    }
    let dir = if folder.below("output_validator").next().is_some() {
        "output_validator"
    } else {
        "output_validators"
    };
    let loose_headers = || below(dir).filter(|(name, _)| !name.contains('/') && is_header(name));
    let mut found: BTreeMap<String, Parts> = BTreeMap::new();
    for (name, file) in below(dir) {
        match name.split_once('/') {
            Some((program, inner)) => {
                found.entry(program.into()).or_default().push(part(inner, file))
            }
            None if is_header(name) => {}
            None => {
                let parts = [(name, file)].into_iter().chain(loose_headers());
                found.insert(name.into(), parts.map(|(name, file)| part(name, file)).collect());
            }
        }
    }
    found
}
