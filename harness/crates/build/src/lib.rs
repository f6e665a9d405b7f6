//! Steps 1 and 2. [`plan`] names the programs and the cases, and a [`Builder`] turns sources into
//! programs, each an immutable file that is known by its content. It must not know how a case is
//! run or graded.
//!
//! Cargo builds a problem's dependencies through a small generated manifest (`stub`), and thereby
//! reveals how it would call rustc (`recipe`). The problem's own crates are then compiled that
//! way (`rust`). No call ever sees another problem.

mod cache;
mod cleanup;
mod dependencies;
mod diagnostics;
mod external;
mod incremental;
mod inputs;
pub mod judges;
mod ledger;
mod location;
mod native;
pub mod plan;
mod recipe;
mod rust;
pub mod rust_text;
mod rust_version;
mod script;
mod sources;
mod stub;
mod toolchain;
pub mod wrapper;

pub use diagnostics::{Diagnostic, Span, Warning};
use gavel_os::files;
use gavel_workspace::status::{News, Stamp, is_stamped};
pub use inputs::files_ever_read;
pub use location::Location;
pub use recipe::{Artifact, Recipe, ScriptOutput};
pub use rust::{SOLUTION_CRATE, calls_only_solve, main_for_solve};
pub use rust_version::{Edition, RustVersion};
pub use sources::Reading;

use anyhow::Result;
use cache::BuildCache;
use gavel_os::Cancel;
use gavel_workspace::{Problem, Verdict, Workspace, case_dir, crate_dir};
use plan::{Profile, Program, Source};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One command's builds. Any number of threads may share it.
pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub cancel: Cancel,
    /// Is told what is being built.
    progress: fn(&str),
    cache: BuildCache,
    dependencies: dependencies::Memory,
}

/// What to build a source for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub problem: &'a Problem,
    pub settings: &'a crate::plan::Settings,
    pub profile: Profile,
}

#[derive(Clone)]
pub struct Built {
    pub program: Program,
    /// Those of the user's own code.
    pub warnings: Vec<Warning>,
    /// Each file that it was made from, with its digest then. Libraries are not among them.
    pub sources: Vec<(PathBuf, Option<u128>)>,
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault, as these messages of the compiler say.
    Rejected { messages: String, locations: Vec<Location> },
    /// The machine or a setting is at fault.
    Trouble(String),
}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        Self::Trouble(format!("{error:#}"))
    }
}

impl From<std::io::Error> for BuildError {
    fn from(error: std::io::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

impl BuildError {
    /// A compiler's failure, which is not always the source's fault.
    fn of_compiler(messages: String, locations: Vec<Location>) -> Self {
        const OF_MACHINE: [&str; 3] =
            ["No space left on device", "not enough space on the disk", "error: linker `"];
        const OF_LINKER: [&str; 3] =
            ["error: linking with `", "collect2: ", "linker command failed"];
        // A linker that dies on a full disk does not say why. It does name a symbol that is at fault.
        const OF_SYMBOL: [&str; 6] = [
            "ndefined reference",
            "ndefined symbol",
            "unresolved external",
            "multiple definition",
            "duplicate symbol",
            "relocation ",
        ];
        let says = |signs: &[&str]| signs.iter().any(|sign| messages.contains(sign));
        let is_trouble = says(&OF_MACHINE) || (says(&OF_LINKER) && !says(&OF_SYMBOL));
        if is_trouble { Self::Trouble(messages) } else { Self::Rejected { messages, locations } }
    }

    /// For a compiler whose messages are plain text.
    fn of_messages(messages: String) -> Self {
        let locations = messages.lines().filter_map(Location::of_compiler_line).collect();
        Self::of_compiler(messages, locations)
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Rejected { .. } => Verdict::CompileError,
            Self::Trouble(_) => Verdict::Error,
        }
    }

    /// For a program that is not the one on trial, and so cannot get CE.
    pub fn of_helper(self, name: &str) -> anyhow::Error {
        match self {
            Self::Rejected { messages, .. } => {
                anyhow::anyhow!("{name} does not compile\n{messages}")
            }
            Self::Trouble(message) => anyhow::anyhow!(message),
        }
    }
}

impl Built {
    fn ready(program: Program) -> Self {
        Self { program, warnings: Vec::new(), sources: Vec::new() }
    }

    /// The workspace's text files that it was made from, as far as they still are what they were.
    pub fn source_text(&self) -> Vec<(PathBuf, String)> {
        let text = |(path, digest): &(PathBuf, Option<u128>)| {
            let text = std::fs::read_to_string(path).ok().filter(|_| path.is_relative())?;
            (Some(xxhash_rust::xxh3::xxh3_128(text.as_bytes())) == *digest)
                .then(|| (path.clone(), text))
        };
        self.sources.iter().filter_map(text).collect()
    }
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace, cancel: &Cancel, progress: fn(&str)) -> Result<Self> {
        let cache = BuildCache::open(workspace.state.programs(), cancel)?;
        Ok(Self {
            workspace,
            cancel: cancel.clone(),
            progress,
            cache,
            dependencies: Default::default(),
        })
    }

    pub fn build(&self, source: &Source, request: Request) -> Result<Built, BuildError> {
        self.cancel.check()?;
        let built = match source {
            Source::Main => self.main_binary(request),
            Source::Traced => self.traced_binary(request),
            Source::Kit(role) => self.kit_program(*role, request),
            Source::Rust(path) => self.rust_file(path, request),
            Source::Native(native) => self.native(native, request),
            Source::Python(path) => self.python(path, request),
            Source::Command { words, dir } => Ok(Built::ready(external::command(words, dir)?)),
            Source::Scripts(dir) => self.scripts(dir, request),
            Source::Package { dir, binary } => self.package(dir, binary, request),
            Source::Built(program) => Ok(Built::ready(program.clone())),
        };
        built.map_err(|error| match error {
            BuildError::Trouble(message) => {
                BuildError::Trouble(self.lack_of_space().unwrap_or(message))
            }
            rejected => rejected,
        })
    }

    /// A linker that dies on a full disk does not say why.
    pub fn lack_of_space(&self) -> Option<String> {
        let dir = self.workspace.state.programs();
        (!self.cancel.is_set() && files::is_nearly_full(&dir))
            .then(|| format!("the disk that holds {} is full; make room there", files::shown(&dir)))
    }

    /// A folder that `make` fills from the files that it returns. It is filled again only when
    /// those files or `key` change.
    pub fn cached(
        &self,
        slot: &str,
        key: u128,
        mut make: impl FnMut(&Path) -> Result<Vec<PathBuf>>,
    ) -> Result<PathBuf> {
        let made = |dir: &Path| {
            let reading = Reading::of_files(make(dir)?);
            Ok(cache::Made { reading, warnings: Vec::new() })
        };
        let cached = self.cache.obtain(slot, key, made);
        Ok(cached.map_err(|error| error.of_helper(slot))?.dir)
    }

    /// The user's files that the builds so far depend on, failed ones included.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        let mut read = self.cache.files_read();
        read.retain(|path| !self.workspace.state.holds(path));
        read
    }

    /// Remembers something about the problem's solution, for as long as its stamp holds and the
    /// other files that its builds have read stay the same.
    pub fn note(&self, problem: &str, stamp: Stamp, news: News) {
        let Workspace { root, state, .. } = self.workspace;
        let own_dirs = [crate_dir(problem), case_dir(problem)].map(|dir| root.join(dir));
        let mut others = self.cache.read_for(problem);
        others.retain(|path, _| !is_stamped(&root.join(path), &own_dirs) && !state.holds(path));
        self.workspace.note(problem, stamp, others, news);
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        if self.cache.take_exclusively() {
            self.cache.remove_old_versions();
            cleanup::remove_unneeded(self.workspace);
        }
    }
}
