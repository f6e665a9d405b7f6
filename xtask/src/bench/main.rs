//! `cargo xtask bench`. It works in a copy of this repository, so that it times whole commands
//! as users type them. Each ratio comes from two commands that take turns in one run.

mod archive;
mod cases;
mod cluster;
#[path = "../../../harness/tests/cli/dask.rs"]
mod dask;
mod growth;
mod inputs;
mod juries;
mod lab;
mod library;
mod solutions;
mod stress;
mod submit;
mod timing;
mod tune;
mod verdict;
mod weighty;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use lab::Lab;
use std::fmt;
use std::process::ExitCode;

/// Measure Gavel beside its peers. Exits 1 if a target is missed, and 2 if a part could not run.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Args {
    /// What to measure [default: all but growth]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// 3,000 tiny cases, beside `oj` on PATH
    Cases,
    /// Reading integers, beside proconio
    Scanner,
    /// The puzzle solution, beside the round-by-round loop
    Puzzle,
    /// `stress`, beside a shell loop
    Stress,
    /// A dialogue of 50,000 rounds, beside plain pipes
    Dialogue,
    /// 2,000 seeds of a scored problem, beside a bare loop
    Seeds,
    /// What `tune` finds, beside Optuna
    Tune,
    /// What `tune` costs, beside a bare loop
    TuneOverhead,
    /// Sleeping solvers on a Dask cluster, beside the ideal
    Cluster,
    /// From an edit to its verdict, beside a dev build
    Verdict,
    /// A bundle for Codeforces after an edit, beside one `rustc -O`
    Bundle,
    /// `submit` with the extreme inputs, beside one without
    Submit,
    /// Making complete graphs and crowded distinct values, beside a plain list
    Inputs,
    /// An edit among 2,000 problems, beside one among three
    Edit,
    /// 300 problems, new, unchanged and after an edit, beside cargo alone
    Archive,
    /// `library` on 200 unchanged problems, beside `test-all`
    Library,
    /// Ten times the cases, the output and the problems; builds 1,000 crates
    Growth,
}

/// What a part is compared with is not installed. The other parts can still run.
#[derive(Debug)]
struct MissingPeer(&'static str);

impl fmt::Display for MissingPeer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

fn main() -> ExitCode {
    let parts = Args::parse().parts;
    let wanted =
        |part: &&Part| if parts.is_empty() { **part != Part::Growth } else { parts.contains(part) };
    match measure(Part::value_variants().iter().filter(wanted).copied()) {
        Ok(all_met) => ExitCode::from(u8::from(!all_met)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn measure(parts: impl Iterator<Item = Part>) -> Result<bool> {
    let lab = Lab::new()?;
    let first = timing::time(&mut lab.xtask("test-all"))?;
    println!("fresh copy to the first green test-all: {first:.0} s");
    let mut all_met = true;
    let mut not_run = Vec::new();
    for part in parts {
        lab.clear_problems()?;
        match measure_part(&lab, part) {
            Ok(met) => all_met &= met,
            Err(error) => {
                let MissingPeer(cause) = error.downcast()?;
                let name = part.to_possible_value().context("a part has no name")?;
                println!("{}: NOT RUN, as {cause}", name.get_name());
                not_run.push(name.get_name().to_owned());
            }
        }
    }
    ensure!(not_run.is_empty(), "these parts were not run: {}", not_run.join(", "));
    Ok(all_met)
}

fn measure_part(lab: &Lab, part: Part) -> Result<bool> {
    match part {
        Part::Cases => cases::beside_oj(lab),
        Part::Scanner => solutions::scanner(lab),
        Part::Puzzle => solutions::puzzle(lab),
        Part::Stress => stress::beside_shell(lab),
        Part::Dialogue => juries::dialogue(lab),
        Part::Seeds => juries::seeds(lab),
        Part::Tune => tune::beside_optuna(lab),
        Part::TuneOverhead => tune::overhead(lab),
        Part::Cluster => cluster::measure(lab),
        Part::Verdict => verdict::after_an_edit(lab),
        Part::Bundle => verdict::bundle(lab),
        Part::Submit => submit::extremes(lab),
        Part::Inputs => inputs::beside_plain_list(lab),
        Part::Edit => archive::edit_among_many(lab),
        Part::Archive => archive::beside_cargo(lab),
        Part::Library => library::beside_test_all(lab),
        Part::Growth => growth::tenfold(lab),
    }
}
