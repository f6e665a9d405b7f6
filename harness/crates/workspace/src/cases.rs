//! A case directory: its settings and its cases, inline and in files.

use super::config::{self, Config, InlineCase};
use super::shared_cases;
use super::toml_text::place;
use anyhow::{Result, bail, ensure};
use gavel_os::files;
use gavel_text::compare::Allowance;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Stands between the name of a case and the number of one of its other answers.
const OTHER_ANSWER_MARK: &str = ".also-";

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
    /// Outputs that the user has declared right too. Only a case with an answer has any.
    pub other_answers: Vec<Data>,
}

#[derive(Default)]
pub struct Suite {
    pub config: Config,
    pub cases: Vec<Case>,
    /// Every other file, such as a checker's scripts.
    pub support: Vec<PathBuf>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, other_answers: Vec::new() }
    }

    /// Where the input and the answer of a case with this name are stored, below the case directory.
    pub fn file_names(name: &str) -> [String; 2] {
        [format!("{name}.in"), format!("{name}.out")]
    }

    /// An input that belongs to no problem.
    pub fn unnamed(input: &[u8]) -> Self {
        Self::new("", Data::Bytes(input.to_vec()), None)
    }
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
            let mut listing = Listing::read(&dir)?;
            let mut shared = listing.take_cases();
            listing.add_other_answers(&mut shared)?;
            for mut case in shared {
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
        let mut cases = listing.take_cases();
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
        listing.add_other_answers(&mut cases)?;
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

    /// Whether the statement or the user has said that several answers are right.
    pub fn allows_other_answers(&self) -> bool {
        self.config.statement_allows == Some(Allowance::OtherAnswers)
            || self.cases.iter().any(|case| !case.other_answers.is_empty())
    }
}

fn inline_case(inline: InlineCase, index: usize) -> Case {
    Case::new(
        inline.name.unwrap_or_else(|| format!("case-{}", index + 1)),
        Data::Bytes(inline.input.into()),
        inline.output.map(|output| Data::Bytes(output.into())),
    )
}

/// The file name, without its extension, of one of a case's other answers.
pub fn other_answer_stem(case: &str, number: u32) -> String {
    format!("{case}{OTHER_ANSWER_MARK}{number}")
}

/// The case that has an other answer of this name.
fn owner_of_other_answer(stem: &str) -> Option<&str> {
    let (case, number) = stem.rsplit_once(OTHER_ANSWER_MARK)?;
    number.parse::<u32>().is_ok().then_some(case)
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
    fn take_cases(&mut self) -> Vec<Case> {
        let with_answer = |(name, input): (String, PathBuf)| {
            let answer = self.answers.remove(&name).map(Data::File);
            Case::new(name, Data::File(input), answer)
        };
        self.inputs.drain(..).map(with_answer).collect()
    }

    /// Each answer that is left must be an other answer of one of the cases.
    fn add_other_answers(&self, cases: &mut [Case]) -> Result<()> {
        if self.answers.is_empty() {
            return Ok(());
        }
        let mut by_name: HashMap<String, &mut Case> =
            cases.iter_mut().map(|case| (case.name.clone(), case)).collect();
        for (stem, path) in &self.answers {
            let shown = path.display();
            let Some(owner) = owner_of_other_answer(stem) else {
                bail!("{shown} is an answer with no input; add {stem}.in or remove it");
            };
            let Some(case) = by_name.get_mut(owner).filter(|case| case.answer.is_some()) else {
                bail!(
                    "{shown} is another answer of the case `{owner}`, but that case or its first answer is missing; restore it, or remove this file"
                );
            };
            case.other_answers.push(Data::File(path.clone()));
        }
        Ok(())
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
