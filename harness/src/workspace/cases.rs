//! A case directory: its settings and its cases, inline and in files.

use super::config::{self, Config};
use crate::{files, os, text};
use anyhow::{Context, Result, bail, ensure};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Data {
    File(PathBuf),
    Bytes(Vec<u8>),
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
}

#[derive(Default)]
pub struct Suite {
    pub config: Config,
    pub cases: Vec<Case>,
    /// Every other file, such as a checker's scripts.
    pub support: Vec<PathBuf>,
}

impl Data {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::File(path) => files::read(path).map(Cow::Owned),
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }

    pub fn open(&self) -> Result<File> {
        match self {
            Self::File(path) => files::open(path),
            Self::Bytes(bytes) => Ok(os::memory_file(bytes)?),
        }
    }

    pub fn digest(&self) -> Result<u128> {
        match self {
            Self::File(path) => files::digest(path),
            Self::Bytes(bytes) => Ok(xxhash_rust::xxh3::xxh3_128(bytes)),
        }
    }

    /// An absolute path with this content: the file's own, or else `spare`.
    pub fn as_file(&self, spare: PathBuf) -> Result<PathBuf> {
        match self {
            Self::File(path) => Ok(std::path::absolute(path)?),
            Self::Bytes(bytes) => files::create(&spare, bytes.as_slice()).map(|()| spare),
        }
    }
}

impl Suite {
    pub fn load(problem: &str) -> Result<Self> {
        let dir = super::case_dir(problem);
        ensure!(
            dir.is_dir(),
            "crates/{problem} has no case directory; `{} add-case {problem}` creates cases/{problem}",
            crate::ui::program()
        );
        let path = dir.join(config::FILE_NAME);
        let (mut config, source) = Config::load(&path)?;
        let (mut cases, mut support) = file_cases(&dir)?;
        support.retain(|file| *file != path);
        let mut names: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
        for (index, entry) in std::mem::take(&mut config.inline_cases).into_iter().enumerate() {
            let (start, inline) = (entry.span().start, entry.into_inner());
            let name = inline.name.unwrap_or_else(|| format!("case-{}", index + 1));
            let place = || config::place(&path, &source, start);
            ensure!(!name.trim().is_empty(), "{}: this case has an empty name", place());
            ensure!(
                names.insert(name.clone()),
                "{}: two cases are called `{name}`; rename one",
                place()
            );
            let answer = inline.output.map(|output| Data::Bytes(output.into()));
            cases.push(Case { name, input: Data::Bytes(inline.input.into()), answer });
        }
        cases.sort_by(|left, right| text::natural_order(&left.name, &right.name));
        Ok(Self { config, cases, support })
    }

    /// Like [`load`](Self::load), but a case directory that is not there yet is empty.
    pub fn load_or_empty(problem: &str) -> Result<Self> {
        if super::case_dir(problem).exists() { Self::load(problem) } else { Ok(Self::default()) }
    }
}

fn file_cases(dir: &Path) -> Result<(Vec<Case>, Vec<PathBuf>)> {
    let (mut cases, mut answers, mut support) = (Vec::new(), BTreeMap::new(), Vec::new());
    for path in files::walk(dir)? {
        let relative = files::relative(&path, dir);
        match relative.rsplit_once('.') {
            Some((name, "in")) => {
                cases.push(Case { name: name.into(), input: Data::File(path), answer: None })
            }
            Some((name, "out" | "ans")) => {
                if answers.insert(name.to_owned(), path).is_some() {
                    bail!(
                        "{} has both a .out and a .ans file; remove one",
                        dir.join(name).display()
                    );
                }
            }
            _ => {
                refuse_near_miss(&path, &relative)?;
                support.push(path);
            }
        }
    }
    for case in &mut cases {
        case.answer = answers.remove(&case.name).map(Data::File);
    }
    if let Some((name, path)) = answers.first_key_value() {
        bail!("{} is an answer with no input; add {name}.in or remove it", path.display());
    }
    support.sort();
    Ok((cases, support))
}

/// A file that was surely meant to count must not be skipped in silence.
fn refuse_near_miss(path: &Path, relative: &str) -> Result<()> {
    let lowered = relative.trim_end().to_lowercase();
    let meant = lowered.strip_suffix(".txt").unwrap_or(&lowered);
    let shown = path.display();
    if meant == config::FILE_NAME && relative != config::FILE_NAME {
        bail!("{shown} would be ignored; rename it to {}", config::FILE_NAME);
    }
    if let Some((_, ending @ ("in" | "out" | "ans"))) = meant.rsplit_once('.') {
        bail!("{shown} would be ignored; rename it to end in .{ending}");
    }
    Ok(())
}

/// Adds cases to a directory under names that nothing there has.
pub struct CaseWriter {
    dir: PathBuf,
    taken: HashSet<String>,
}

impl CaseWriter {
    pub fn new(dir: PathBuf, existing: &[Case]) -> Self {
        Self { dir, taken: existing.iter().map(|case| case.name.clone()).collect() }
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(name)
    }

    /// The first free one of `STEM-1`, `STEM-2` and so on.
    pub fn numbered(&self, stem: &str) -> String {
        (1u64..)
            .map(|number| format!("{stem}-{number}"))
            .find(|name| self.is_free(name))
            .unwrap_or_default()
    }

    pub fn check_name(&self, name: &str) -> Result<()> {
        let odd = |character: char| character.is_control() || character == '\\';
        let plain = |part: &str| {
            !part.trim().is_empty()
                && !part.starts_with('.')
                && !part.contains(odd)
                && !files::is_generated(part)
        };
        ensure!(
            name.split('/').all(plain),
            "{name:?} cannot name a case; use a name like `big-1` or `edge/empty`"
        );
        ensure!(self.is_free(name), "a case called `{name}` exists already; choose another name");
        Ok(())
    }

    /// Writes both files or neither, and returns the input's path.
    pub fn write(&mut self, case: &Case) -> Result<PathBuf> {
        let name = &case.name;
        self.check_name(name)?;
        self.taken.insert(name.clone());
        let input = self.dir.join(format!("{name}.in"));
        files::create(&input, case.input.open()?)?;
        if let Some(answer) = &case.answer {
            let written = answer
                .open()
                .and_then(|answer| files::create(&input.with_extension("out"), answer));
            written
                .inspect_err(|_| _ = fs::remove_file(&input))
                .context("the case was not added")?;
        }
        Ok(input)
    }
}
