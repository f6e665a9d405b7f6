//! Checks a bundle against the judge's operating system, where that is not this one.

use super::cfg::{self, Cfg};
use super::compile::Input;
use super::compiler::Compiler;
use super::tokens::{self, Tokens};
use super::version::Outcome;
use anyhow::Result;
use gavel_build::judges::System;
use gavel_os::programs;
use std::path::Path;

/// Linking would find these missing, and only the judge can link for its system.
const POSIX_FUNCTIONS: [&str; 6] =
    ["mmap", "munmap", "madvise", "setrlimit", "getrlimit", "sysconf"];

pub fn check(compiler: &Compiler, input: Input) -> Result<Outcome> {
    let Some((judge, system)) = compiler.judge.and_then(|judge| Some((judge, judge.os?))) else {
        return Ok(Outcome::Fits);
    };
    let here = &input.program.crates[0].cfg;
    if here.local.contains(&format!("target_os=\"{}\"", system.name().to_lowercase())) {
        return Ok(Outcome::Fits);
    }
    let usual_target = system.targets()[0];
    let there = Cfg {
        local: printed(compiler, usual_target, "cfg")?.lines().map(String::from).collect(),
        ..here.clone()
    };
    let mut survey = Survey { system, here, there: &there, missing: None, unseen: Vec::new() };
    survey.scan(&Tokens::new(tokens::tokenize(input.text.as_str(), "the bundle")?));
    let (name, judge_name) = (system.name(), &judge.name);
    let refusal = |message: String| {
        Outcome::Refused(format!(
            "{message}\n{judge_name} builds on {name}; if that has changed, correct `os` in {}",
            judge.file
        ))
    };
    if let Some((at, what)) = survey.missing {
        let message = format!(
            "{name} has no `{what}`; use the portable parts of std, or put this under a `cfg`"
        );
        return Ok(refusal(input.program.message_at(input.text.origin(at), &message)));
    }
    // The judge's crates were built for this system.
    if let Some(target) =
        installed_target(compiler, system).filter(|_| input.findings.supplied.is_empty())
    {
        let mut rustc = compiler.rustc();
        rustc.args(["--emit=metadata", "--error-format=json", "--target", target]);
        return Ok(compiler.compile(rustc, input)?.error.map_or(Outcome::Fits, refusal));
    }
    let place = |&at: &usize| {
        let origin = input.text.origin(at)?;
        let is_published =
            input.program.crates[input.program.crate_at(origin)?].package.is_from_registry();
        Some(input.program.unit_at(origin).filter(|_| !is_published)?.locate(origin.offset)?.0)
    };
    let places = Vec::from_iter(survey.unseen.iter().filter_map(place));
    Ok(match places.is_empty() {
        true => Outcome::Fits,
        false => Outcome::NotAllChecked(format!(
            "{judge_name} builds on {name}, and the code for that was not compiled: {}; `rustup target add {usual_target}` lets Gavel check it",
            places.join(", ")
        )),
    })
}

fn printed(compiler: &Compiler, target: &str, what: &str) -> Result<String> {
    Ok(programs::run(
        compiler.rustc().args(["--target", target, "--print", what]),
        compiler.cancel,
    )?
    .stdout)
}

fn installed_target(compiler: &Compiler, system: System) -> Option<&'static str> {
    let has_std = |target: &&str| {
        printed(compiler, target, "target-libdir").is_ok_and(|dir| Path::new(dir.trim()).is_dir())
    };
    system.targets().iter().copied().find(has_std)
}

/// Goes through the code that the judge compiles.
struct Survey<'a> {
    system: System,
    here: &'a Cfg,
    there: &'a Cfg,
    /// The first thing that the system lacks, with its place.
    missing: Option<(usize, String)>,
    /// The places of the `cfg` attributes that hold only there.
    unseen: Vec<usize>,
}

impl Survey<'_> {
    fn scan(&mut self, tokens: &Tokens) {
        let mut at = 0;
        while at < tokens.0.len() {
            if let Some(attribute) =
                tokens.attribute(at).filter(|it| cfg::predicate(&it.content).is_some())
            {
                if self.there.hides(&attribute.content) || self.there.excludes(&attribute.content) {
                    let is_end = |&end: &usize| {
                        tokens.is_punct(end, ';')
                            || tokens.braces(end).is_some() && !tokens.is_word(end + 1, "else")
                    };
                    let end = (attribute.last + 1..tokens.0.len())
                        .find(is_end)
                        .filter(|_| !attribute.is_inner);
                    at = end.map_or(tokens.0.len(), |end| end + 1);
                    continue;
                }
                self.unseen
                    .extend(self.here.hides(&attribute.content).then_some(attribute.place.start));
            }
            if let Some(what) = self.missing_at(tokens, at) {
                self.missing.get_or_insert((tokens.place(at, at).start, what));
            }
            if let Some(inside) = tokens.inside(at) {
                self.scan(&inside);
            }
            at += 1;
        }
    }

    fn missing_at(&self, tokens: &Tokens, at: usize) -> Option<String> {
        if tokens.is_word(at, "os") && tokens.is_colons(at + 1) {
            let named = tokens
                .inside(at + 3)
                .map_or_else(|| tokens.word(at + 3).into_iter().collect(), |it| it.words());
            return self
                .system
                .missing_modules()
                .iter()
                .find(|it| named.contains(**it))
                .map(|it| format!("std::os::{it}"));
        }
        let is_foreign = tokens.is_word(at, "extern") && self.system == System::Windows;
        let declared = tokens
            .braces(at + 2)
            .filter(|_| is_foreign)
            .and(tokens.inside(at + 2))
            .map(|it| it.words());
        let function =
            declared.and_then(|words| POSIX_FUNCTIONS.into_iter().find(|it| words.contains(*it)));
        let device = tokens
            .string(at)
            .filter(|it| self.system == System::Windows && it.starts_with("/dev/std"));
        function.map(str::to_owned).or(device)
    }
}
