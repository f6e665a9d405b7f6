//! Calls the compiler as a judge would: on one file in an empty folder, with the judge's `cfg`.

use super::analyse::program::ReferenceGraph;
use super::compiler::Compiler;
use super::text::{Origin, Text};
use super::write::Findings;
use anyhow::Result;
use gavel_build::{Diagnostic, Edition, Span};
use gavel_os::{files, programs};
use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::process::Command;

/// What the compiler calls the bundle.
pub const FILE_NAME: &str = "gavel-bundle.rs";

/// One text of a bundle, and what it needs.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub program: &'a ReferenceGraph,
    pub kept: &'a [bool],
    pub findings: &'a Findings,
    pub text: &'a Text,
    pub edition: Edition,
}

pub struct Compiled {
    pub diagnostics: Vec<Diagnostic>,
    /// The first error, at its place in the user's files.
    pub error: Option<String>,
    /// Where the executable is, if one was asked for.
    pub executable: PathBuf,
}

impl Input<'_> {
    pub fn text_of(&self, span: &Span) -> Option<&Text> {
        span.file_name.contains(FILE_NAME).then_some(self.text)
    }

    pub fn origin_of(&self, diagnostic: &Diagnostic) -> Option<Origin> {
        let mut spans = diagnostic.primary_span()?.with_callers();
        spans.find_map(|span| self.text_of(span)?.origin(span.byte_start))
    }

    /// The judge's crates that it may use, by their names. The code that a procedural macro
    /// writes can use one that the text never names.
    pub fn supplied(&self) -> BTreeMap<&str, usize> {
        let crates = &self.program.crates;
        let declared =
            crates.iter().filter(|it| it.is_own()).flat_map(|it| it.dependencies.values());
        let all = declared.filter(|&&it| crates[it].is_supplied).chain(&self.findings.supplied);
        all.map(|&index| (crates[index].name.as_str(), index)).collect()
    }
}

impl Compiler<'_> {
    pub fn link(&self, input: Input) -> Result<Compiled> {
        let mut rustc = self.rustc();
        rustc.args(["-Copt-level=3", "--error-format=json"]).args(&self.link_flags);
        // Under `lto`, cargo leaves nothing but bitcode in the judge's crates.
        let options =
            if input.findings.supplied.is_empty() { &["linker"][..] } else { &["linker", "lto"] };
        rustc.args(options.iter().filter_map(|name| self.recipe.codegen_flag(name)));
        self.compile(rustc, input)
    }

    pub fn compile(&self, mut rustc: Command, input: Input) -> Result<Compiled> {
        let dir = tempfile::tempdir_in(self.dir)?.keep();
        let file = dir.join("main.rs");
        files::create(&file, input.text.as_str().as_bytes())?;
        rustc.arg(format!("--edition={}", input.edition)).arg(&file).arg("--out-dir").arg(&dir);
        rustc.arg(format!("--remap-path-prefix={}={FILE_NAME}", file.display()));
        for (name, index) in input.supplied() {
            rustc.args(input.program.crates[index].extern_flags(name));
        }
        for name in &input.findings.variables {
            rustc.env_remove(name);
        }
        let output = programs::run(&mut rustc, self.cancel)?;
        let diagnostics = Diagnostic::parse_all(&output.stderr);
        let first = diagnostics.iter().find(|it| it.is_error());
        let error = match first {
            _ if output.success => None,
            Some(error) if error.primary_span().is_some() => Some(input.program.message_for_user(
                input.kept,
                input.origin_of(error),
                &error.message,
            )),
            // The linker's or the machine's trouble says nothing about the bundle.
            _ => anyhow::bail!("{}", Diagnostic::errors(&diagnostics, &output.stderr)),
        };
        let executable = dir.join("main").with_extension(env::consts::EXE_EXTENSION);
        Ok(Compiled { diagnostics, error, executable })
    }
}
