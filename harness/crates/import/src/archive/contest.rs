//! One package of an archive, and the solutions in it.

use super::names::Wish;
use super::{check_program, names, sidecar, single_files};
use crate::scaffold::names::slug;
use anyhow::Result;
use gavel_os::files;
use gavel_workspace::Address;
use gavel_workspace::contest::is_letter;
use gavel_workspace::manifest::Manifest;
use gavel_workspace::toml_text::parse_toml;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const COMPETE_FILE: &str = "compete.toml";
const ATCODER_FILE: &str = "cargo-atcoder.toml";
pub const TOOL_FILES: [&str; 2] = [COMPETE_FILE, ATCODER_FILE];
const DEFAULT_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

pub struct Contest {
    pub manifest: Manifest,
    /// Where the cases of its solutions are looked for.
    pub dir: PathBuf,
    pub binaries: Vec<Binary>,
    /// What the tool writes into a new solution.
    pub template: Option<String>,
}

pub struct Binary {
    pub source: PathBuf,
    /// The name to take if it is free.
    pub problem: String,
    /// What the archive calls it.
    pub alias: String,
    /// What cargo calls it.
    pub target: String,
    pub url: Option<String>,
    pub suite: Option<PathBuf>,
    pub is_example: bool,
    /// A comment in it names the problem on which it verifies a library.
    pub is_check_program: bool,
}

impl Binary {
    /// As `abc096-a` does. Another solution with that name solves the same problem.
    pub fn names_its_problem(&self) -> bool {
        let is_of_contest = |(contest, letter): (&str, &str)| {
            contest.ends_with(|it: char| it.is_ascii_digit()) && is_letter(letter)
        };
        self.url.is_some() || self.problem.rsplit_once('-').is_some_and(is_of_contest)
    }

    /// The name that its judge gave it, if that is known, must stay.
    pub fn wish(&self) -> Option<Wish<'_>> {
        let is_named_by_judge =
            self.url.as_deref().is_some_and(|url| Address::parse(url).judge_id().is_some());
        (!is_named_by_judge).then_some(Wish { source: &self.source, name: &self.problem })
    }
}

/// The nearest settings of either tool.
#[derive(Default)]
struct Tool {
    dir: PathBuf,
    settings: Table,
    is_cargo_atcoder: bool,
}

impl Tool {
    fn above(dir: &Path) -> Result<Self> {
        let mut paths = dir.ancestors().flat_map(|dir| TOOL_FILES.map(|name| dir.join(name)));
        let Some(path) = paths.find(|path| path.is_file()) else { return Ok(Self::default()) };
        let settings = parse_toml(&path, &files::read_text(&path)?)?;
        Ok(Self {
            dir: files::parent(&path).into(),
            settings,
            is_cargo_atcoder: path.ends_with(ATCODER_FILE),
        })
    }

    fn template(&self) -> Option<String> {
        let compete = self.settings.get("template").and_then(|it| it.get("src"));
        let given = compete.or(self.settings.get("project").and_then(|it| it.get("template")))?;
        let in_file = || files::read_text(&self.dir.join(given.get("path")?.as_str()?)).ok();
        given.get("content").unwrap_or(given).as_str().map(String::from).or_else(in_file)
    }

    /// Fills in the variables of the `test-suite` setting. Their filters only change spelling.
    fn suite(&self, manifest: &Manifest, binary: &str, alias: &str) -> Option<PathBuf> {
        let own = self.settings.get("test-suite").and_then(Value::as_str);
        let fill = |pattern: &str| {
            let mut pieces = pattern.split("{{");
            let mut path = pieces.next()?.to_owned();
            for piece in pieces {
                let (variable, rest) = piece.split_once("}}")?;
                path += match variable.split('|').next()?.trim() {
                    "manifest_dir" => manifest.dir.to_str()?,
                    "contest" => &manifest.name,
                    "bin_name" => binary,
                    _ => alias,
                };
                path += rest;
            }
            gavel_os::real_path(&self.dir.join(path)).ok()
        };
        own.and_then(fill).or_else(|| fill(DEFAULT_SUITE))
    }
}

impl Contest {
    pub fn read(dir: &Path) -> Result<Self> {
        let manifest = Manifest::load(dir)?;
        let tool = Tool::above(dir)?;
        let listed = manifest
            .get(&["package", "metadata", "cargo-compete", "bin"])
            .and_then(Value::as_table);
        // The key is the binary, or in the older form the alias.
        let by_binary: HashMap<&str, (&str, &Value)> = listed
            .into_iter()
            .flatten()
            .map(|(key, entry)| {
                (field(entry, "name").unwrap_or(key), (field(entry, "alias").unwrap_or(key), entry))
            })
            .collect();
        let binary = |Target { name, source, is_example }| {
            let stem = match files::stem(&source) {
                _ if source == manifest.dir.join("src/main.rs") => manifest.name.clone(),
                stem if stem == "main" => name.clone(),
                stem => stem,
            };
            let (alias, entry) =
                by_binary.get(name.as_str()).map_or((&*stem, None), |it| (it.0, Some(it.1)));
            let Origin { url: own_url, is_check_program } = Origin::of(&source);
            let own_url = own_url.map(Value::from);
            let stated = entry.and_then(|it| it.get("problem")).or(own_url.as_ref());
            let (mut problem, url) = identify(&manifest, &tool, alias, stated);
            // Examples are many, and have names of their own such as `abc095_b`.
            if is_example && url.is_none() && alias.len() > 3 {
                problem = slug(alias);
            }
            let suite = tool.suite(&manifest, &name, alias);
            Binary {
                problem,
                alias: alias.to_owned(),
                target: name,
                url,
                suite,
                source,
                is_example,
                is_check_program,
            }
        };
        let binaries = targets(&manifest).into_iter().map(binary).collect();
        Ok(Self { binaries, template: tool.template(), dir: dir.to_owned(), manifest })
    }

    /// For single files in one folder.
    pub fn of_files(sources: &[PathBuf], libraries: &[PathBuf]) -> Result<Self> {
        let binary = |source: &PathBuf| {
            let Origin { url, is_check_program } = Origin::of(source);
            let id = url.as_deref().and_then(|url| Address::parse(url).judge_id());
            Binary {
                source: source.clone(),
                problem: id.map_or_else(|| names::of_file(source), |id| slug(&id)),
                alias: files::stem(source),
                target: files::stem(source),
                url,
                suite: None,
                is_example: true,
                is_check_program,
            }
        };
        let dir = files::parent(&sources[0]);
        Ok(Self {
            manifest: single_files::manifest(&sources[0], libraries)?,
            dir: dir.to_owned(),
            binaries: sources.iter().map(binary).collect(),
            template: Tool::above(dir)?.template(),
        })
    }
}

/// What a solution, or a file beside it, says of its problem.
struct Origin {
    url: Option<String>,
    is_check_program: bool,
}

impl Origin {
    fn of(file: &Path) -> Self {
        let text = files::read_text(file).unwrap_or_default();
        let checked = check_program::url(&text).map(String::from);
        let is_check_program = checked.is_some();
        Self { url: checked.or_else(|| sidecar::page(file, &text)?.settings.url), is_check_program }
    }
}

fn field<'a>(table: &'a Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

struct Target {
    name: String,
    source: PathBuf,
    is_example: bool,
}

/// The binaries, and the examples with a `main`: those that are declared, and those that cargo
/// would find.
fn targets(manifest: &Manifest) -> Vec<Target> {
    let names = |kind: &str, dir: &str| {
        let declared =
            manifest.targets(kind).iter().filter_map(|it| field(it, "name")).map(String::from);
        let mut found = files::entries(&manifest.dir.join(dir));
        found.sort();
        declared.chain(found.into_iter().map(|path| files::stem(&path)))
    };
    let mut by_source = BTreeMap::new();
    let mut add = |name: String, source: Option<PathBuf>, is_example: bool| {
        if let Some(source) = source.map(|source| files::normalize(&source)) {
            by_source.entry(source.clone()).or_insert(Target { name, source, is_example });
        }
    };
    for name in names("bin", "src/bin").chain([manifest.name.clone()]) {
        add(name.clone(), manifest.binary(&name), false);
    }
    for name in names("example", "examples") {
        add(
            name.clone(),
            manifest.example(&name).filter(|source| single_files::has_main(source)),
            true,
        );
    }
    by_source.into_values().collect()
}

/// A problem's name and address. Where only the contest is known, the address is its list of
/// tasks, since a task's own cannot be told from its letter.
fn identify(
    manifest: &Manifest,
    tool: &Tool,
    alias: &str,
    problem: Option<&Value>,
) -> (String, Option<String>) {
    let url = problem.and_then(|it| it.as_str().or(field(it, "url")));
    if let Some(id) = url.and_then(|url| Address::parse(url).judge_id()) {
        return (slug(&id), url.map(String::from));
    }
    let detail = |key: &str| field(problem?, key);
    let folder = files::name(&manifest.dir);
    let is_lone = alias == manifest.name;
    let (contest, index) = match detail("contest") {
        Some(contest) => (contest.to_owned(), detail("index").unwrap_or(alias)),
        None if is_lone && folder.len() <= 2 => {
            (contest_of_folder(files::parent(&manifest.dir)), &*folder)
        }
        None if is_lone => (folder.clone(), ""),
        None => (manifest.name.clone(), alias.strip_prefix(&manifest.name).unwrap_or(alias)),
    };
    let is_atcoder = detail("platform") == Some("atcoder") || (tool.is_cargo_atcoder && !is_lone);
    let tasks = is_atcoder.then(|| format!("https://atcoder.jp/contests/{contest}/tasks"));
    let name = [slug(&contest), slug(index)].join("-").trim_matches('-').to_owned();
    (name, url.map(String::from).or(tasks))
}

/// `abc002` for `abc/002` as well.
fn contest_of_folder(dir: &Path) -> String {
    let name = files::name(dir);
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { files::name(files::parent(dir)) + &name } else { name }
}
