//! A case directory: its settings and its cases, inline and in files.

use super::config::{self, Config, InlineCase};
use super::shared_cases;
use super::toml_text::place;
use anyhow::{Result, bail, ensure};
use gavel_os::files;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Data {
    File(PathBuf),
    Bytes(Vec<u8>),
}

#[derive(Clone, Hash)]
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

    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    pub fn reader(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::File(path) => Box::new(files::open(path)?),
            Self::Bytes(bytes) => Box::new(bytes.as_slice()),
        })
    }

    /// 0 if the file cannot be read.
    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }

    pub fn digest(&self) -> Result<u128> {
        match self {
            Self::File(path) => files::digest(path),
            Self::Bytes(bytes) => Ok(xxhash_rust::xxh3::xxh3_128(bytes)),
        }
    }
}

/// By content, as it is now. What cannot be read equals nothing.
impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest().unwrap_or_else(|_| RandomState::new().hash_one(0).into()).hash(state);
    }
}

impl Suite {
    pub fn load(problem: &str) -> Result<Self> {
        let mut suite = Self::without_shared_cases(problem)?;
        if let Some(name) = &suite.config.shared_cases {
            let dir = shared_cases::dir(&name.0);
            shared_cases::check_whole(&dir)?;
            let own: HashSet<String> = suite.cases.iter().map(|case| case.name.clone()).collect();
            for mut case in Listing::read(&dir)?.take_cases()? {
                while own.contains(&case.name) {
                    case.name.insert_str(0, "shared/");
                }
                suite.cases.push(case);
            }
            suite.cases.sort_by(|left, right| gavel_text::natural_order(&left.name, &right.name));
        }
        Ok(suite)
    }

    pub fn without_shared_cases(problem: &str) -> Result<Self> {
        let dir = super::case_dir(problem);
        ensure!(
            dir.is_dir(),
            "crates/{problem} has no case directory; `{} add-case {problem}` creates cases/{problem}",
            gavel_os::invocation::program()
        );
        let path = dir.join(config::FILE_NAME);
        let (mut config, config_text) = Config::load(&path)?;
        let mut listing = Listing::read(&dir)?;
        let mut cases = listing.take_cases()?;
        let mut names: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
        for (index, entry) in std::mem::take(&mut config.inline_cases).into_iter().enumerate() {
            let start = entry.span().start;
            let here = || place(&path, &config_text, start);
            let case = inline_case(entry.into_inner(), index);
            let name = &case.name;
            ensure!(!name.trim().is_empty(), "{}: this case has an empty name", here());
            ensure!(
                names.insert(name.clone()),
                "{}: two cases are called `{name}`; rename one",
                here()
            );
            cases.push(case);
        }
        cases.sort_by(|left, right| gavel_text::natural_order(&left.name, &right.name));
        Ok(Self { config, cases, support: listing.support })
    }

    /// For a command that needs only the settings.
    pub fn without_cases(problem: &str) -> Result<Self> {
        let (config, _) = Config::load(&super::case_dir(problem).join(config::FILE_NAME))?;
        Ok(Self { config, ..Self::default() })
    }

    /// Like [`load`](Self::load), but a case directory that is not there yet is empty.
    pub fn load_or_empty(problem: &str) -> Result<Self> {
        if super::case_dir(problem).exists() { Self::load(problem) } else { Ok(Self::default()) }
    }
}

fn inline_case(inline: InlineCase, index: usize) -> Case {
    Case {
        name: inline.name.unwrap_or_else(|| format!("case-{}", index + 1)),
        input: Data::Bytes(inline.input.into()),
        answer: inline.output.map(|output| Data::Bytes(output.into())),
    }
}

/// The files of a case directory. Inputs and answers are listed by the name of their case.
#[derive(Default)]
struct Listing {
    inputs: Vec<(String, PathBuf)>,
    answers: BTreeMap<String, PathBuf>,
    support: Vec<PathBuf>,
}

impl Listing {
    fn read(dir: &Path) -> Result<Self> {
        let mut listing = Self::default();
        for path in files::walk(dir)? {
            let relative = files::relative(&path, dir);
            match relative.rsplit_once('.') {
                Some((name, "in")) => listing.inputs.push((name.to_owned(), path)),
                Some((name, "out" | "ans")) => {
                    let other = listing.answers.insert(name.to_owned(), path);
                    ensure!(
                        other.is_none(),
                        "{} has both a .out and a .ans file; remove one",
                        dir.join(name).display()
                    );
                }
                _ if relative == config::FILE_NAME => {}
                _ => {
                    refuse_near_miss(&path, &relative)?;
                    listing.support.push(path);
                }
            }
        }
        listing.support.sort();
        Ok(listing)
    }

    /// Pairs each input with its answer.
    fn take_cases(&mut self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for (name, input) in self.inputs.drain(..) {
            let answer = self.answers.remove(&name).map(Data::File);
            cases.push(Case { name, input: Data::File(input), answer });
        }
        if let Some((name, path)) = self.answers.first_key_value() {
            bail!("{} is an answer with no input; add {name}.in or remove it", path.display());
        }
        Ok(cases)
    }
}

/// A file that was surely meant to count must not be skipped in silence.
fn refuse_near_miss(path: &Path, relative: &str) -> Result<()> {
    let lowered = relative.trim_end().to_lowercase();
    let meant = lowered.strip_suffix(".txt").unwrap_or(&lowered);
    let shown = path.display();
    config::refuse_misnamed(path, relative)?;
    if let Some((_, ending @ ("in" | "out" | "ans"))) = meant.rsplit_once('.') {
        bail!("{shown} would be ignored; rename it to end in .{ending}");
    }
    Ok(())
}
