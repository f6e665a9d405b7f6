//! A solution of a problem, made ready for the bundler: its crates, and a compiler for them.

use super::compiler::Compiler;
use super::crates::Roots;
use gavel_build::{self as build, BuildError, Builder, SOLUTION_CRATE};
use gavel_os::files;
use gavel_workspace::manifest::{Library, Manifest};

use anyhow::{Context, Result};
use gavel_build::judges::Judge;
use gavel_build::plan::{Plan, Source};
use gavel_build::{Edition, rust_text};
use std::path::PathBuf;
use tempfile::TempDir;

pub struct Subject<'a> {
    pub builder: &'a Builder<'a>,
    /// Its first entry is the solution.
    pub plan: &'a Plan,
    pub judge: Option<&'a Judge>,
}

impl Subject<'_> {
    pub fn dir(&self) -> PathBuf {
        self.builder.workspace.state.bundles()
    }

    /// `job` is also given cargo's description of the dependencies. Its files are in the folder
    /// that is returned.
    pub(crate) fn with_compiler<T: Send>(
        &self,
        job: impl FnOnce(&Roots, &str, &Compiler) -> Result<T> + Send,
    ) -> Result<(T, TempDir)> {
        let builder = self.builder;
        let manifest = self.plan.problem.buildable()?;
        // The system's temporary folder may not allow programs.
        let work =
            std::fs::create_dir_all(self.dir()).and_then(|()| tempfile::tempdir_in(self.dir()))?;
        let trouble = |error: BuildError| error.of_helper("a library");
        let (stub, recipe) = builder.solution_dependencies(manifest).map_err(trouble)?;
        let toolchain = builder.toolchain().map_err(trouble)?;
        let compiler = Compiler {
            recipe: &recipe,
            judge: self.judge,
            id: files::fingerprint(&(toolchain.id, self.judge.map(|judge| &judge.cfg))),
            version: toolchain.version,
            link_flags: builder
                .link_flags(self.plan.settings.stops.stack_bytes)
                .map_err(trouble)?,
            dir: work.path(),
            cancel: &builder.cancel,
        };
        let edition = Edition::parse(&builder.edition(manifest).map_err(trouble)?)?;
        let roots = roots(self.plan, edition, builder)?;
        let metadata = builder.describe(&stub, &recipe)?;
        let result = crate::with_deep_stack(|| job(&roots, &metadata, &compiler))?;
        Ok((result, work))
    }
}

/// The root file of the main solution's binary, and the library if that holds `solve`.
pub(crate) fn main_roots(manifest: &Manifest) -> Result<(PathBuf, Option<Library>)> {
    let binary = manifest.binary(&manifest.name).context("it has no src/main.rs")?;
    // A library that a plain `main` never names is a leftover, such as the scaffold.
    let main = files::read_text(&binary)?;
    Ok((binary, manifest.library().filter(|it| rust_text::uses_crate(&main, &it.name))))
}

fn roots(plan: &Plan, edition: Edition, builder: &Builder) -> Result<Roots> {
    let problem = plan.problem.name.clone();
    let manifest = plan.problem.buildable()?;
    let dir = std::path::absolute(&manifest.dir)?;
    let Source::Rust(file) = &plan.entries[0].source else {
        let (binary, solution) = main_roots(manifest)?;
        let helper = manifest.library().filter(|_| solution.is_none());
        return Ok(Roots { problem, dir, edition, binary, solution, helper });
    };
    if rust_text::defines_main(&files::read_text(file)?) {
        return Ok(Roots {
            problem,
            dir,
            edition,
            binary: file.clone(),
            solution: None,
            helper: manifest.library(),
        });
    }
    let main =
        build::main_for_solve(SOLUTION_CRATE, &plan.settings, manifest.depends_on("contest"));
    let binary = builder.generated(&main)?;
    let solution = Some(Library { name: SOLUTION_CRATE.into(), root_file: file.clone() });
    Ok(Roots { problem, dir, edition, binary, solution, helper: manifest.library() })
}
