//! Analyses each crate after those that it depends on.

use super::outline::outline;
use super::pieces::Piece;
use super::trace::{self, Mark, Use};
use crate::compiler::Compiler;
use crate::crates::Crate;
use crate::editions::{self, Difference};
use crate::read::forwarding::{self, Forwarder};
use crate::read::{Reader, flatten};
use crate::text::{Edits, Origin, Text};
use crate::tokens::{self, Tokens};
use anyhow::{Context, Result};
use gavel_build::{Builder, Diagnostic, Edition, Span};
use gavel_os::{files, programs};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

const RECORD: &str = "unit.json";

/// A crate as one text, and what the compiler said of it.
#[derive(Default, Serialize, Deserialize)]
pub struct Unit {
    /// Its origins are in `files`. All other places and origins are in the texts of units.
    pub text: Text,
    pub files: Vec<PathBuf>,
    pub pieces: Vec<Piece>,
    pub uses: Vec<Use>,
    pub differences: Vec<Difference>,
    /// The text that the compiler saw, to which its spans in this crate's macros refer.
    marked: Text,
    forwarders: Vec<Forwarder>,
    /// Why the crate cannot be part of one file.
    pub failure: Option<String>,
    #[serde(skip)]
    dir: PathBuf,
}

pub struct Analyser<'a> {
    pub builder: &'a Builder<'a>,
    pub compiler: &'a Compiler<'a>,
    pub crates: &'a [Crate],
}

/// By the index of the crate. Crates that stay outside the bundle have none.
pub type Units = BTreeMap<usize, Unit>;

impl Unit {
    /// `path:line`, and the text of that line.
    pub fn locate(&self, offset: usize) -> Option<(String, String)> {
        let origin = self.text.origin(offset)?;
        let path = &self.files[origin.source as usize];
        let code = files::read_text(path).ok()?;
        let line = code.bytes().take(origin.offset).filter(|&byte| byte == b'\n').count();
        let shown = format!("{}:{}", files::shown(&files::normalize(path)), line + 1);
        Some((shown, code.lines().nth(line)?.trim().to_owned()))
    }

    /// A message that starts with its place, and ends with the line there.
    pub fn message_at(&self, offset: usize, message: &str) -> String {
        match self.locate(offset) {
            Some((place, line)) => {
                format!("{place}: {message}\n  | {}", gavel_text::clip(line, 120))
            }
            None => message.to_owned(),
        }
    }
}

impl Analyser<'_> {
    /// Those of the crates in `pending` and of all that they name, directly or not.
    pub fn analyse(&self, mut pending: Vec<usize>) -> Result<Units> {
        let mut waiting = BTreeMap::new();
        while let Some(index) = pending.pop() {
            let krate = &self.crates[index];
            if !krate.is_supplied && !krate.is_proc_macro && !waiting.contains_key(&index) {
                let dependencies = self.named_dependencies(krate)?;
                pending.extend(dependencies.values());
                waiting.insert(index, dependencies);
            }
        }
        let mut units = Units::new();
        while !waiting.is_empty() {
            let is_ready = |(_, dependencies): &(&usize, &BTreeMap<&str, usize>)| {
                dependencies.values().all(|index| !waiting.contains_key(index))
            };
            let ready = waiting.par_iter().filter(is_ready);
            let analyse = |(&index, named)| (index, self.unit(index, named, &units));
            for (index, unit) in ready.map(analyse).collect::<Vec<_>>() {
                units.insert(index, unit?);
            }
            waiting.retain(|index, _| !units.contains_key(index));
        }
        Ok(units)
    }

    /// A template declares many crates that a solution never names. A library is read only if it
    /// has changed, so all of its dependencies count.
    fn named_dependencies<'a>(&self, krate: &'a Crate) -> Result<BTreeMap<&'a str, usize>> {
        let mut all: BTreeMap<&str, usize> =
            krate.dependencies.iter().map(|(name, &index)| (name.as_str(), index)).collect();
        if krate.is_own() {
            let text = flatten(&mut self.reader(krate))?;
            let words: BTreeSet<String> =
                Tokens::new(tokens::tokenize(text.as_str(), &krate.name)?).words();
            all.retain(|name, index| words.contains(*name) || self.crates[*index].is_supplied);
        }
        Ok(all)
    }

    fn reader<'a>(&self, krate: &'a Crate) -> Reader<'a> {
        let mut dependencies = krate.dependencies.values().map(|&index| &self.crates[index]);
        let expands_proconio = dependencies.any(|it| it.name == "proconio" && !it.is_supplied);
        Reader { krate, expands_proconio, files: Vec::new() }
    }

    fn unit(&self, index: usize, named: &BTreeMap<&str, usize>, done: &Units) -> Result<Unit> {
        let krate = &self.crates[index];
        let flags = self.flags(krate, named, done);
        let script = (&krate.script.env, &krate.script.linked_libs);
        let key = files::fingerprint(&(self.compiler.id, &flags, &krate.root_file, script));
        let judge = self.compiler.judge.map_or("any", |judge| &judge.key);
        let slot = match krate.is_own() {
            true => format!("{}/bundle-{judge}-{}", krate.package.name, krate.name),
            false => format!(".units/{}-{:016x}-{judge}", krate.name, krate.id),
        };
        let dir = self.builder.cached(&slot, key, |dir| {
            let mut reader = self.reader(krate);
            let mut unit = match self.read(&mut reader, named, done) {
                Ok(unit) => self.compile(krate, unit, &flags, done, dir)?,
                Err(error) => Unit { failure: Some(format!("{error:#}")), ..Unit::default() },
            };
            unit.files = reader.files;
            files::write_json(&dir.join(RECORD), &unit)?;
            Ok(unit.files)
        })?;
        let unit: Unit = files::read_json(&dir.join(RECORD)).context("cannot read an analysis")?;
        Ok(Unit { dir, ..unit })
    }

    fn flags(&self, krate: &Crate, named: &BTreeMap<&str, usize>, done: &Units) -> Vec<String> {
        let mut flags = vec![
            format!("--crate-name={}", krate.name),
            format!("--edition={}", krate.edition),
            format!("-Cmetadata={:x}", krate.id),
            "--crate-type=lib".into(),
            "--cap-lints=allow".into(),
        ];
        flags.extend(krate.cfg.enabled.iter().map(|option| format!("--cfg={option}")));
        for (name, index) in named {
            match done.get(index).filter(|unit| unit.failure.is_none()) {
                Some(unit) => {
                    flags.push(format!(
                        "--extern={name}={}",
                        metadata(&self.crates[*index], &unit.dir).display()
                    ));
                }
                None => flags.extend(self.crates[*index].extern_flags(name)),
            }
        }
        flags
    }

    fn read(
        &self,
        reader: &mut Reader,
        named: &BTreeMap<&str, usize>,
        done: &Units,
    ) -> Result<Unit> {
        let krate = reader.krate;
        let dependencies = named.values().filter_map(|index| done.get(index));
        let inherited = dependencies.flat_map(|unit| unit.forwarders.clone()).collect();
        let (text, forwarders) = forwarding::expand(krate, flatten(reader)?, inherited)?;
        let stream = tokens::tokenize(text.as_str(), &krate.name)?;
        let mut differences = Vec::new();
        if krate.edition < Edition::E2021 {
            differences = editions::pattern_fragments(&Tokens::new(stream.clone()), krate.id);
        }
        let file = tokens::parse(stream, &krate.name)?;
        let pieces = outline(&file, text.as_str(), &krate.cfg);
        let marked = editions::with_probes(&marked(krate, &text, &pieces), krate.edition)?;
        Ok(Unit {
            text,
            files: reader.files.clone(),
            pieces,
            marked,
            forwarders,
            differences,
            ..Unit::default()
        })
    }

    fn compile(
        &self,
        krate: &Crate,
        mut unit: Unit,
        flags: &[String],
        done: &Units,
        dir: &Path,
    ) -> Result<Unit> {
        let work = tempfile::tempdir_in(dir)?;
        let source = work.path().join("unit.rs");
        files::create(&source, unit.marked.as_str().as_bytes())?;
        let mut rustc = self.compiler.rustc();
        // With hundreds of crates, these would not fit on a command line of Windows.
        let dirs = done.values().map(|unit| format!("-Ldependency={}", unit.dir.display()));
        let arguments = work.path().join("arguments");
        let lines: Vec<String> = flags.iter().cloned().chain(dirs).collect();
        files::create(&arguments, lines.join("\n").as_bytes())?;
        rustc
            .arg(format!("@{}", arguments.display()))
            .args(trace::FLAGS)
            .args(editions::lint_flags(krate.edition));
        rustc.arg(format!("--remap-path-prefix={}={:x}", source.display(), krate.id));
        // Code that reads these is refused later, if the solution uses it.
        let words = unit.text.as_str().split('"').filter(|word| is_variable_name(word));
        rustc.envs(words.filter(|word| krate.is_given(word)).map(|name| (name, "0")));
        rustc.envs(krate.script.env.iter().cloned());
        let output = programs::run(
            rustc.arg(&source).arg("-o").arg(metadata(krate, dir)),
            self.compiler.cancel,
        )?;
        let diagnostics = Diagnostic::parse_all(&output.stderr);
        let mut texts: HashMap<u64, &Text> =
            done.iter().map(|(&index, unit)| (self.crates[index].id, &unit.marked)).collect();
        texts.insert(krate.id, &unit.marked);
        let text_of = |span: &Span| {
            let id = u64::from_str_radix(&files::name(span.file_name.as_ref()), 16).ok()?;
            texts.get(&id).copied()
        };
        let locate = |span: &Span| text_of(span)?.origin_of_end(&(span.byte_start..span.byte_end));
        let uses = trace::uses(&diagnostics, locate);
        let mut differences = editions::differences(&diagnostics, text_of);
        differences.append(&mut unit.differences);
        editions::settle_if_lets(&mut differences, krate.id, unit.text.as_str())?;
        if !output.success {
            let own = |origin: Origin| (origin.source == krate.id).then_some(origin.offset);
            let errors = diagnostics.iter().filter(|it| it.is_error());
            let mut placed = errors.filter_map(|error| {
                let mut offsets = error.primary_span()?.with_callers().filter_map(locate);
                Some(unit.message_at(offsets.find_map(own)?, &error.message))
            });
            let failure = placed.next().or(diagnostics.first().map(|it| it.message.clone()));
            // A compiler that was killed has said nothing about the crate.
            unit.failure =
                Some(failure.with_context(|| format!("rustc failed:\n{}", output.stderr))?);
        }
        Ok(Unit { uses, differences, ..unit })
    }
}

/// rustc finds a crate that another one depends on by the start of its file's name.
fn metadata(krate: &Crate, dir: &Path) -> PathBuf {
    dir.join(format!("lib{}-{:x}.rmeta", krate.name, krate.id))
}

fn is_variable_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

fn marked(krate: &Crate, text: &Text, pieces: &[Piece]) -> Text {
    let text = Text::of(krate.id, text.as_str());
    let mut edits = Edits::new(&text);
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.kind.is_marked()) {
        let attribute = Mark(krate.id, index).attribute();
        match piece.parent {
            Some(_) => edits.insert(piece.place.start, &format!("#[{attribute}]")),
            // The solution's root is the root of the bundle, which is no one crate's to mark.
            None if krate.is_own() => {}
            None => edits.insert(0, &format!("#![{attribute}]")),
        }
    }
    edits.apply()
}
