//! A scored problem as it is today, against which every run is measured.

use super::comparison::Measure;
use super::fields::{self, Figures};
use super::{Digest, Run};
use anyhow::{Context, Result, ensure};
use gavel_os::files;
use gavel_os::invocation::program;
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::{Goal, Ranking, case_dir, crate_dir};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// What `add-stress` puts beside a checker.
const STRESS_FILES: [&str; 3] = ["stress.rs", "generator.rs", "brute.rs"];

pub struct ScoredProblem {
    pub name: String,
    pub goal: Goal,
    pub ranking: Ranking,
    pub config: Config,
    pub scorer: Digest,
    /// Each with the digest of its input.
    pub cases: Vec<(Digest, Case)>,
}

impl ScoredProblem {
    pub fn load(name: &str) -> Result<Self> {
        let Suite { config, cases, .. } = Suite::load(name)?;
        let goal = config.score.with_context(|| {
            format!("{name} has no scores; run `{} set {name} score=max`, or score=min", program())
        })?;
        let with_digest = |case: Case| Ok((Digest(case.input.digest()?), case));
        Ok(Self {
            name: name.to_owned(),
            goal,
            ranking: config.ranking.unwrap_or_default(),
            scorer: scorer(name, &config)?,
            cases: cases.into_par_iter().map(with_digest).collect::<Result<_>>()?,
            config,
        })
    }

    pub fn measure(&self) -> Measure {
        Measure { goal: self.goal, ranking: self.ranking }
    }

    /// The values of `fields` in each input.
    pub fn input_fields(&self) -> Result<HashMap<Digest, Figures>> {
        if self.config.fields.is_empty() {
            return Ok(HashMap::new());
        }
        let read = |(digest, case): &(Digest, Case)| {
            Ok((*digest, fields::of_input(&self.config.fields, case.input.reader()?)?))
        };
        self.cases.par_iter().map(read).collect()
    }

    /// Refuses a name that neither `fields` nor any of the runs has.
    pub fn check_field(&self, name: &str, runs: &[&Run]) -> Result<()> {
        let printed = runs.iter().flat_map(|run| &run.cases).flat_map(|case| case.data.keys());
        let known: BTreeSet<&String> = self.config.fields.iter().chain(printed).collect();
        let others = match gavel_text::list(&known) {
            names if names.is_empty() => String::new(),
            names => format!(", only {names}"),
        };
        ensure!(
            known.contains(&name.to_owned()),
            "{} has no field `{name}`{others}; name the first numbers of an input with `fields` in problem.toml, or print `[DATA] {name} = VALUE` on stderr",
            self.name
        );
        Ok(())
    }
}

/// A digest of the sources of the checker and the interactor. It is the same on every machine.
fn scorer(problem: &str, config: &Config) -> Result<Digest> {
    let externals = || config.checker.iter().chain(&config.interactor);
    let mut roots: Vec<PathBuf> = vec![crate_dir(problem).join("kit")];
    let named = externals().flat_map(|program| program.words()).map(PathBuf::from);
    let is_below = |word: &PathBuf| word.is_relative() && word.file_name().is_some();
    roots.extend(named.filter(is_below).map(|word| case_dir(problem).join(word)));
    let mut contents: Vec<Vec<u8>> = Vec::new();
    for root in roots.iter().filter(|root| root.exists()) {
        for file in files::walk(root)? {
            if !STRESS_FILES.contains(&files::name(&file).as_str()) {
                let mut content = files::read(&file)?;
                content.retain(|&byte| byte != b'\r');
                contents.push(content);
            }
        }
    }
    contents.sort();
    let words = externals().flat_map(|program| program.words().chain(&program.binary));
    contents.extend(words.map(|word| word.clone().into_bytes()));
    Ok(Digest(xxhash_rust::xxh3::xxh3_128(&contents.join(&0))))
}
