//! Writes and checks a bundle for one edition.

use super::analyse::pieces::Kind;
use super::analyse::program::ReferenceGraph;
use super::check::{Examination, examine};
use super::compile::Input;
use super::compiler::Compiler;
use super::crates::{BINARY, Crate, Role};
use super::editions::Difference;
use super::package::Package;
use super::refusal::Refusal;
use super::write::{self, Bundle, Order};
use super::{prune, system, tokens, version};
use anyhow::Result;
use gavel_build::Edition;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::thread::{self, ScopedJoinHandle};

const DEBUGGING_FEATURES: [&str; 3] = ["local", "debug", "dbg"];

#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// Those that the judge offers.
    pub editions: &'a [Edition],
    pub max_bytes: usize,
    pub needs_executable: bool,
}

pub struct Finished {
    pub source: String,
    pub executable: PathBuf,
    /// The one to submit it under.
    pub edition: Edition,
    /// The crates that the judge must supply.
    pub supplied: Vec<Package>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// In words, if it is too large.
    pub largest_parts: Vec<String>,
}

pub struct Attempt<'a> {
    pub program: &'a ReferenceGraph,
    pub kept: &'a [bool],
    pub compiler: &'a Compiler<'a>,
    pub target: Target<'a>,
    pub edition: Edition,
}

/// What the compilers said.
struct Results {
    /// The program, or the first error.
    executable: Result<PathBuf, String>,
    examinations: BTreeMap<Edition, Examination>,
    /// On the judge's version of Rust, and on its system.
    outcomes: [version::Outcome; 2],
}

impl Attempt<'_> {
    pub fn run(&self) -> Result<Finished> {
        let (fixes, unfixed) = self.known_differences();
        let order = Order {
            program: self.program,
            kept: self.kept,
            edition: self.edition,
            fixes: &fixes,
            max_bytes: self.target.max_bytes,
        };
        let bundle = write::write(&order)?;
        let results = self.compile(&bundle, &fixes)?;
        let refuse =
            |message: String| Refusal { message, source: Some(bundle.text.as_str().into()) };
        let executable = results.executable.map_err(|error| refuse(self.not_compiled(&error)))?;
        let found = results.examinations.values().flat_map(|it| &it.differences);
        let differences: Vec<&Difference> =
            unfixed.into_iter().chain(found.filter(|it| self.matters(it))).collect();
        let objection =
            |edition| self.objection(edition, &results.examinations[&edition], &differences);
        if let Some(objection) = objection(self.edition) {
            return Err(refuse(objection).into());
        }
        let mut notes = Vec::new();
        for outcome in results.outcomes {
            match outcome {
                version::Outcome::Fits => {}
                version::Outcome::NotAllChecked(note) => notes.push(note),
                version::Outcome::Refused(message) => return Err(refuse(message).into()),
            }
        }
        notes.extend(self.kept_crates().filter_map(|krate| {
            Some(format!(
                "{} is written into the file: {}",
                krate.package.name,
                krate.mismatch.as_ref()?
            ))
        }));
        let own = self.program.crates[BINARY].edition;
        if fixes.iter().any(|it| {
            self.program.crate_at(it.origin).is_some_and(|it| self.program.crates[it].is_own())
        }) {
            notes.push(format!(
                "the solution was adapted from edition {own} to edition {}, and keeps its meaning",
                self.edition
            ));
        }
        if bundle.was_compacted {
            notes.push(
                "to fit the size limit, the libraries lost their comments and indentation".into(),
            );
        }
        let mut warnings =
            Vec::from_iter(self.kept_crates().filter_map(|it| self.feature_warning(it)));
        for &other in self.target.editions.iter().filter(|&&other| other != self.edition) {
            warnings.extend(objection(other).map(|objection| {
                format!(
                    "submit it under edition {}, and not under edition {other}\n{objection}",
                    self.edition
                )
            }));
        }
        if bundle.text.as_str().ends_with(write::SIGNATURE) {
            warnings.extend(bundle.findings.position_warning.clone());
        }
        let supplied =
            bundle.findings.supplied.iter().map(|&it| self.program.crates[it].package.clone());
        Ok(Finished {
            source: bundle.text.as_str().to_owned(),
            executable,
            edition: self.edition,
            supplied: supplied.collect(),
            notes,
            warnings,
            largest_parts: match bundle.text.as_str().len() > self.target.max_bytes {
                true => prune::largest_parts(self.program, self.kept),
                false => Vec::new(),
            },
        })
    }

    fn kept_crates(&self) -> impl Iterator<Item = &Crate> {
        let kept =
            self.program.units.keys().filter(|&&it| self.kept[self.program.pieces_of(it).start]);
        kept.map(|&index| &self.program.crates[index])
    }

    /// Many people turn their debugging code on with a feature, which a judge would not set.
    fn feature_warning(&self, krate: &Crate) -> Option<String> {
        let is_for_debugging = |feature: &&String| {
            krate.role == Role::Binary && *feature != "default"
                || !krate.is_own()
                    && !krate.package.is_from_registry()
                    && DEBUGGING_FEATURES.contains(&feature.as_str())
        };
        let feature = krate.features.iter().find(is_for_debugging)?;
        Some(format!(
            "the feature `{feature}` of {} is on in the bundle too, as it was in the tests; if its code is only for your machine, use `cfg(debug_assertions)` instead",
            krate.package.name
        ))
    }

    /// Those of the crates on their own: the ones to fix for this edition, and the rest.
    fn known_differences(&self) -> (Vec<&Difference>, Vec<&Difference>) {
        let all = self.program.units.values().flat_map(|unit| &unit.differences);
        // One place of a macro is reported for each call.
        let mut seen = HashSet::new();
        let distinct = all.filter(|it| {
            self.matters(it) && seen.insert((it.origin, &it.message, it.fix.is_empty()))
        });
        distinct.partition(|it| !it.fix.is_empty() && it.edition() <= self.newest_edition_for(it))
    }

    /// The solution changes only where it must. A library is made to fit every edition of the
    /// judge, whose Rust is then known to be new enough for the fixes.
    fn newest_edition_for(&self, difference: &Difference) -> Edition {
        let program = self.program;
        let is_library =
            program.crate_at(difference.origin).is_some_and(|it| !program.crates[it].is_own());
        let offered =
            self.compiler.judge.filter(|_| is_library).and_then(|it| it.editions.iter().max());
        offered.copied().unwrap_or(self.edition)
    }

    fn matters(&self, difference: &Difference) -> bool {
        let program = self.program;
        let is_kept = |origin| program.piece_at(origin).is_some_and(|piece| self.kept[piece]);
        let is_published = program
            .crate_at(difference.origin)
            .is_some_and(|it| program.crates[it].package.is_from_registry());
        let passes_new =
            |piece: usize| self.kept[piece] && program.pieces[piece].passes_new_expression;
        is_kept(difference.origin)
            && is_kept(difference.site)
            && (!difference.concerns_expression_arguments() || (0..self.kept.len()).any(passes_new))
            && (!difference.concerns_drop_order(is_published)
                || self.may_show_drop_order(difference))
    }

    /// Of the destructors of std and of other crates, only those that flush output do something
    /// whose order the user's code can see.
    fn may_show_drop_order(&self, difference: &Difference) -> bool {
        let program = self.program;
        let has_word =
            |piece: usize, word: &str| program.pieces[piece].words.iter().any(|it| it == word);
        let Some(place) = program.piece_at(difference.origin) else { return false };
        let is_published = program.crate_of(place).package.is_from_registry();
        // A published crate has many types, and a temporary value has one that a callee names.
        let in_reach: HashSet<_> = HashSet::from_iter(
            program.targets(place).flat_map(|it| program.targets(it).chain([it])),
        );
        let is_at_hand = |piece: usize| {
            !is_published
                || program
                    .targets(piece)
                    .any(|it| in_reach.contains(&it) && program.pieces[it].kind == Kind::Type)
        };
        let is_related = |piece: usize| {
            let krate = program.crate_of(piece);
            krate.is_own() || std::ptr::eq(krate, program.crate_of(place)) && is_at_hand(piece)
        };
        let has_destructor =
            |piece: usize| self.kept[piece] && has_word(piece, "Drop") && is_related(piece);
        has_word(place, "BufWriter")
            || has_word(place, "LineWriter")
            || (0..self.kept.len()).any(has_destructor)
    }

    /// The editions of the judge, and those whose lints can show a change in a crate's macros,
    /// which are expanded only where they are called.
    fn examined_editions(&self) -> BTreeSet<Edition> {
        let program = self.program;
        let mut editions = BTreeSet::from_iter(self.target.editions.iter().copied());
        editions.insert(self.edition);
        for (index, piece) in program.pieces.iter().enumerate() {
            let krate = program.crate_of(index);
            let is_exported = matches!(piece.kind, Kind::Macro { is_exported: true, .. });
            if self.kept[index] && is_exported && krate.edition < self.edition {
                let oldest =
                    if krate.package.is_from_registry() { Edition::E2021 } else { Edition::E2018 };
                editions.insert(krate.edition.max(oldest));
            }
        }
        editions
    }

    /// All at once, since the user is waiting.
    fn compile(&self, bundle: &Bundle, fixes: &[&Difference]) -> Result<Results> {
        let compiler = self.compiler;
        let findings = &bundle.findings;
        let plain = Input {
            program: self.program,
            kept: self.kept,
            findings,
            text: &bundle.text,
            edition: self.edition,
        };
        thread::scope(|scope| {
            let compiled = scope.spawn(move || {
                if self.target.needs_executable {
                    return compiler.link(plain);
                }
                let mut rustc = compiler.rustc();
                rustc.args(["--emit=metadata", "--error-format=json"]);
                compiler.compile(rustc, plain)
            });
            let version = scope.spawn(move || version::check(compiler, plain));
            let system = thread::Builder::new()
                .stack_size(tokens::STACK_BYTES)
                .spawn_scoped(scope, move || system::check(compiler, plain))?;
            let mut jobs = Vec::new();
            for edition in self.examined_editions() {
                let marked = Input { text: &bundle.marked, edition, ..plain };
                let examine = move || examine(compiler, marked, fixes);
                let parsing = thread::Builder::new().stack_size(tokens::STACK_BYTES);
                jobs.push((edition, parsing.spawn_scoped(scope, examine)?));
            }
            let examinations = jobs.into_iter().map(|(edition, job)| Ok((edition, join(job)?)));
            let compiled = join(compiled)?;
            Ok(Results {
                executable: compiled.error.map_or(Ok(compiled.executable), Err),
                examinations: examinations.collect::<Result<_>>()?,
                outcomes: [join(version)?, join(system)?],
            })
        })
    }

    /// Why the bundle would be another program under an edition.
    fn objection(
        &self,
        edition: Edition,
        examination: &Examination,
        differences: &[&Difference],
    ) -> Option<String> {
        let program = self.program;
        let change_of_behaviour = |difference: &&Difference| {
            let krate = &program.crates[program.crate_at(difference.origin)?];
            let own = krate.edition;
            let cure = difference.cure().filter(|_| difference.separates(own, edition))?;
            let message = format!(
                "this is written for edition {own}, and may run differently under edition {edition} ({}); {cure}",
                difference.message
            );
            Some(program.message_for_user(self.kept, Some(difference.origin), &message))
        };
        let failure = examination.error.clone().or(examination.change.clone());
        failure.or_else(|| differences.iter().find_map(change_of_behaviour))
    }

    /// An import from a crate that had to be left out is gone, which may be the cause.
    fn not_compiled(&self, error: &str) -> String {
        let program = self.program;
        let mut message = format!("it does not compile under edition {}\n{error}", self.edition);
        let users = program.units.keys().filter(|&&it| self.kept[program.pieces_of(it).start]);
        let dependencies = users.flat_map(|&it| program.crates[it].dependencies.values());
        for index in BTreeSet::from_iter(dependencies) {
            let name = &program.crates[*index].package.name;
            let obstacle = program.obstacles.get(index);
            message.extend(obstacle.map(|it| format!("\n`{name}` had to be left out: {it}")));
            message.extend(program.crates[*index].mismatch.iter().flat_map(|it| ["\n", it]));
        }
        message
    }
}

pub fn join<T>(job: ScopedJoinHandle<T>) -> T {
    job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
