//! What a new problem starts as: the user's template, filled up from the built-in scaffold.

use super::{
    Blueprint, Files, InputShape, LIB, MAIN, MANIFEST, config_text, manifest_edit, vetting,
};
use crate::toml_editor;
use anyhow::{Result, bail};
use gavel_build as build;
use gavel_build::plan::Settings;
use gavel_build::rust_text::{defines_main, uses_crate};
use gavel_os::files;
use gavel_workspace::config::{self, Config};
use gavel_workspace::manifest::{Manifest, name_in_code};
use gavel_workspace::{Address, Role, folders, unstarted};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

pub const BUILT_IN_MANIFEST: &str = include_str!("../../templates/manifest.toml");
pub const BUILT_IN_SOLUTION: &str = include_str!("../../templates/solution.rs");

pub const BUILT_IN_LOOP: &str = include_str!("../../templates/solution-of-several-tests.rs");
/// The files in this folder of a template replace those of the same paths, if the input has several tests.
const SEVERAL_TESTS: &str = "several-tests/";

pub struct Template {
    /// `None` for the built-in scaffold.
    dir: Option<PathBuf>,
}

/// The files of a new crate, while they are being completed.
struct Draft<'a> {
    name: &'a str,
    shape: InputShape,
    files: Files,
}

impl Template {
    /// The one that is named, else the one of the problem's judge, else `default`.
    pub fn choose(named: Option<&str>, url: Option<&str>) -> Result<Self> {
        let known = folders("templates")?;
        if let Some(name) = named.filter(|name| !known.contains(*name)) {
            let others = if known.is_empty() { "none".into() } else { gavel_text::list(&known) };
            bail!(
                "there is no folder templates/{}; the templates are: {others}",
                gavel_text::clip(name, 80)
            );
        }
        let judge = url.map(|url| Address::parse(url).judge_key());
        let mut wanted = [named, judge.as_deref(), Some("default")].into_iter().flatten();
        let name = wanted.find(|name| known.contains(*name));
        Ok(Self { dir: name.map(|name| format!("templates/{name}").into()) })
    }

    /// `given` wins over the template's problem.toml, and `solution` takes the place of its own.
    pub fn fill(
        &self,
        name: &str,
        given: &Config,
        shape: InputShape,
        solution: Option<&[u8]>,
    ) -> Result<Blueprint> {
        let mut draft = Draft { name, shape, files: self.read(name, given)? };
        draft.choose_variant();
        let defaults = draft.take_text(config::FILE_NAME).unwrap_or_default();
        let config = config_text::with_defaults(
            given,
            &Config::parse(&self.path(config::FILE_NAME), &defaults)?,
        )?;
        let manifest_text =
            draft.take_text(MANIFEST).unwrap_or_else(|| fill_in(BUILT_IN_MANIFEST, name));
        let manifest_path = self.path(MANIFEST);
        let manifest = vetting::parse(&manifest_path, &manifest_text, name)?;

        let case_files = draft.take_case_files(&config);
        if let Some(source) = solution {
            draft.take_solution(source);
        }
        draft.complete_sources(&config, &manifest);
        vetting::check_paths(&manifest_path, &manifest_text, &manifest, &draft.files)?;
        let text = toml_editor::edit(&manifest_text, |document| {
            draft.complete_manifest(document, &manifest, &config)?;
            manifest_edit::inherit_lints(document)?;
            manifest_edit::mark_unstarted(document, solution.is_none().then(|| draft.digest()))
        })?;
        draft.files.insert(MANIFEST.into(), text.into());
        let origin = manifest_path.exists().then_some(manifest_path);
        Ok(Blueprint { files: draft.files, case_files, config, origin })
    }

    fn path(&self, file: &str) -> PathBuf {
        format!("{}/{file}", self.dir.as_deref().unwrap_or(Path::new("templates")).display()).into()
    }

    fn read(&self, name: &str, given: &Config) -> Result<Files> {
        let Some(dir) = &self.dir else { return Ok(Files::new()) };
        let read = |path: &PathBuf| -> Result<(String, Vec<u8>)> {
            config::refuse_misnamed(path, &files::relative(path, dir))?;
            let content = match files::read_text(path) {
                Ok(text) => fill_in_details(&fill_in(&text, name), given).into(),
                Err(error) if files::has_extension(path, &["rs", "toml"]) => return Err(error),
                Err(_) => files::read(path)?,
            };
            Ok((fill_in(&files::relative(path, dir), name), content))
        };
        files::walk(dir)?.iter().filter(|path| !path.ends_with("Cargo.lock")).map(read).collect()
    }
}

pub fn fill_in(text: &str, name: &str) -> String {
    text.replace("{{name}}", name).replace("{{crate}}", &name_in_code(name))
}

/// A title comes from a web page. It must not end the comment or the string that it is put in.
fn fill_in_details(text: &str, given: &Config) -> String {
    let as_text = |value: &Option<String>| {
        let one_line = value.as_deref().unwrap_or_default().replace(char::is_control, " ");
        let unquoted = one_line.replace('"', "”").replace('\'', "’").replace('\\', "＼");
        let is_direction_mark =
            |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        unquoted
            .replace(is_direction_mark, "")
            .replace("/*", "/ *")
            .replace("*/", "* /")
            .replace('{', "(")
            .replace('}', ")")
    };
    text.replace("{{url}}", &as_text(&given.url)).replace("{{title}}", &as_text(&given.title))
}

impl Draft<'_> {
    /// A variant adds no file: a `src/lib.rs` beside a plain `main` would be edited and never run.
    fn choose_variant(&mut self) {
        let (variant, usual): (Files, Files) = std::mem::take(&mut self.files)
            .into_iter()
            .partition(|it| it.0.starts_with(SEVERAL_TESTS));
        self.files = usual;
        for (path, content) in
            variant.into_iter().filter(|_| self.shape == InputShape::SeveralTests)
        {
            self.files
                .entry(path[SEVERAL_TESTS.len()..].into())
                .and_modify(|usual| *usual = content);
        }
    }

    /// Takes out the files that problem.toml names, since their paths start at the case directory.
    fn take_case_files(&mut self, config: &Config) -> Files {
        let named: Vec<&String> =
            config.programs().flat_map(|(_, program)| program.words()).collect();
        let is_named = |path: &String| {
            let is_in_crate =
                ["src/", "kit/", "solutions/"].iter().any(|dir| path.starts_with(dir));
            let leads_to_it = |word: &&String| {
                !word.is_empty() && Path::new(path).starts_with(word.trim_start_matches("./"))
            };
            let is_header = files::has_extension(path.as_ref(), &["h", "hpp"]) && !named.is_empty();
            !is_in_crate && (is_header || named.iter().any(leads_to_it))
        };
        let (taken, left) =
            std::mem::take(&mut self.files).into_iter().partition(|(path, _)| is_named(path));
        self.files = left;
        taken
    }

    fn text(&self, file: &str) -> Option<String> {
        self.files.get(file).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    fn take_text(&mut self, file: &str) -> Option<String> {
        self.text(file).inspect(|_| _ = self.files.remove(file))
    }

    fn has_plain_main(&self) -> bool {
        self.text(MAIN).is_some_and(|main| !uses_crate(&main, &name_in_code(self.name)))
    }

    fn take_solution(&mut self, source: &[u8]) {
        if defines_main(&String::from_utf8_lossy(source)) {
            self.files.remove(LIB);
            self.files.insert(MAIN.into(), source.to_vec());
        } else {
            self.files.insert(LIB.into(), source.to_vec());
            if self.has_plain_main() {
                self.files.remove(MAIN);
            }
        }
    }

    fn complete_sources(&mut self, config: &Config, manifest: &Manifest) {
        let krate = name_in_code(self.name);
        if self.has_plain_main() && !self.files.contains_key(LIB) {
            if let Some(stress) = self.text(&Role::Stress.source()) {
                let stress = stress.replace(&format!("{krate}::solve"), "main");
                self.files.insert(Role::Stress.source(), stress.into());
            }
            return;
        }
        let main =
            build::main_for_solve(&krate, &Settings::of(config), manifest.depends_on("contest"));
        self.files.entry(MAIN.into()).or_insert(main.into());
        let built_in = match self.shape {
            InputShape::OneTest => BUILT_IN_SOLUTION,
            InputShape::SeveralTests => BUILT_IN_LOOP,
        };
        self.files.entry(LIB.into()).or_insert(built_in.into());
    }

    /// Drops the section of a library that is not there, and lists the kit files.
    fn complete_manifest(
        &mut self,
        document: &mut DocumentMut,
        manifest: &Manifest,
        config: &Config,
    ) -> Result<()> {
        if self.has_plain_main() && !self.files.contains_key(LIB) {
            document.remove("lib");
        }
        let mut has_kit_file = false;
        for role in [Role::Checker, Role::Interactor, Role::Stress] {
            // The problem's own checker wins over the template's.
            if config.programs().any(|(key, _)| key == role.name()) {
                self.files.remove(&role.source());
                manifest_edit::unlist_kit_file(document, role);
            } else if self.files.contains_key(&role.source()) {
                has_kit_file = true;
                if !manifest.declares(role) {
                    manifest_edit::list_kit_file(document, self.name, role)?;
                }
            }
        }
        if has_kit_file && !manifest.uses_kit() {
            manifest_edit::depend_on_kit(document)?;
        }
        Ok(())
    }

    fn digest(&self) -> String {
        let sources =
            self.files.iter().filter(|(path, _)| path.starts_with("src/") && path.ends_with(".rs"));
        unstarted::digest(sources.map(|(_, content)| content.as_slice()))
    }
}
