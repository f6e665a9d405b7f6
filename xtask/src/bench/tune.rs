//! `tune` beside Optuna, with equal numbers of solver runs, and beside a bare loop.

use super::MissingPeer;
use super::lab::Lab;
use super::timing::{Target, on_two_threads, race, report, run, time, verdict};
use anyhow::{Context, Result};
use serde_json::{Map, Value};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

const CASES: usize = 30;
const RUNS: usize = 600;
const REPEATS: usize = 20;
/// On these, which neither search has seen, the values that it found are measured.
const FRESH_CASES: usize = 200;
const OVERHEAD_RUNS: usize = 200;
/// Of cases and of searches. Move it after changing `tune` because of a result seen here.
const FIRST_SEED: usize = 1000;

const COMMON: &str = include_str!("../../solvers/common.rs");
const OPTUNA: &str = include_str!("../../solvers/optuna_search.py");
const CHECKER: &str =
    "fn main() { kit::checker(|_, output, _| Ok(kit::score(output.read::<u64>()?))) }";

struct Solver {
    name: &'static str,
    source: &'static str,
    goal: &'static str,
    ranges: &'static str,
}

const SOLVERS: [Solver; 3] = [
    Solver {
        name: "tour",
        source: include_str!("../../solvers/tour.rs"),
        goal: "min",
        ranges: "T0 = { min = 1, max = 1e4, log = true }
                 T1 = { min = 0.01, max = 100, log = true }",
    },
    Solver {
        name: "knapsack",
        source: include_str!("../../solvers/knapsack.rs"),
        goal: "max",
        ranges: "T0 = { min = 10, max = 1e4, log = true }
                 T1 = { min = 0.1, max = 300, log = true }
                 PENALTY = { min = 0.1, max = 30, log = true }
                 SWAPS = { min = 0, max = 1 }",
    },
    Solver {
        name: "ants",
        source: include_str!("../../solvers/ants.rs"),
        goal: "min",
        ranges: "ALPHA = { min = 0.2, max = 4 }
                 BETA = { min = 0.5, max = 10 }
                 DECAY = { min = 0.01, max = 0.9, log = true }
                 GREED = { min = 0, max = 1 }
                 ANTS = { min = 5, max = 100, integer = true, log = true }
                 TRAIL = ['all', 'best']",
    },
];

impl Solver {
    /// Returns the program that Gavel built.
    fn install(&self, lab: &Lab, work: usize) -> Result<PathBuf> {
        let Self { name, source, goal, ranges } = self;
        lab.write("solver.rs", format!("{COMMON}\n{source}"))?;
        time(&mut lab.harness(&format!("new {name} --from solver.rs")))?;
        time(&mut lab.harness(&format!("add-checker {name}")))?;
        lab.write(format!("crates/{name}/kit/checker.rs"), CHECKER)?;
        lab.write(
            format!("cases/{name}/problem.toml"),
            format!("score = '{goal}'\nranking = 'sum'\n[tune]\n{ranges}"),
        )?;
        for seed in 0..CASES + FRESH_CASES {
            let dir = if seed < CASES { format!("cases/{name}") } else { "fresh".into() };
            lab.write(format!("{dir}/{seed}.in"), format!("{} {work}\n", FIRST_SEED + seed))?;
        }
        time(&mut lab.harness(&format!("test {name} --case 0")))?;
        lab.judged_program(name, "release-main-bin")
    }

    fn tune(&self, lab: &Lab, runs: usize, seed: usize) -> Result<(f64, Value)> {
        let words = format!("tune {} --runs {runs} --seed {seed} -j 2 --format json", self.name);
        let (seconds, printed) = run(&mut lab.harness(&words), 0)?;
        Ok((seconds, serde_json::from_slice::<Value>(&printed)?["best"].take()))
    }
}

fn score(lab: &Lab, program: &Path, input: &str, params: &Value) -> Result<f64> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
    let variables = params
        .as_object()
        .context("no parameters")?
        .iter()
        .map(|(name, value)| (name, text(value)));
    let printed =
        run(lab.command(program).envs(variables).stdin(File::open(lab.path(input))?), 0)?.1;
    Ok(String::from_utf8(printed)?.trim().parse()?)
}

fn fresh_total(lab: &Lab, program: &Path, params: &Value) -> Result<f64> {
    let scores = on_two_threads(FRESH_CASES, |at| {
        score(lab, program, &format!("fresh/{}.in", CASES + at), params)
    })?;
    Ok(scores.iter().sum())
}

/// With its standard error.
fn mean(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

pub fn beside_optuna(lab: &Lab) -> Result<bool> {
    time(lab.command("python3").args(["-c", "import optuna, scipy"]))
        .context(MissingPeer("Python lacks Optuna; pip install optuna scipy"))?;
    lab.write("optuna_search.py", OPTUNA)?;
    let mut all_met = true;
    for solver in &SOLVERS {
        let program = solver.install(lab, 1)?;
        let defaults = fresh_total(lab, &program, &Map::new().into())?;
        let gain = |found: Vec<Value>| -> Result<(f64, f64)> {
            let sign = if solver.goal == "max" { 100.0 } else { -100.0 };
            let gains = found
                .iter()
                .map(|it| Ok(sign * (fresh_total(lab, &program, it)? / defaults - 1.0)));
            Ok(mean(&gains.collect::<Result<Vec<f64>>>()?))
        };
        let theirs = gain(on_two_threads(REPEATS, |seed| {
            let mut script = lab.command("python3");
            script.arg("optuna_search.py").arg(&program).arg(format!("cases/{}", solver.name));
            Ok(serde_json::from_slice(
                &run(script.args([RUNS, FIRST_SEED + seed].map(|it| it.to_string())), 0)?.1,
            )?)
        })?)?;
        // With the same seed, the longer search would go on from the shorter one.
        let ours = |runs: usize| {
            gain(
                (0..REPEATS)
                    .map(|seed| Ok(solver.tune(lab, runs, FIRST_SEED + runs + seed)?.1))
                    .collect::<Result<_>>()?,
            )
        };
        let (full, half) = (ours(RUNS)?, ours(RUNS / 2)?);
        let [a, b, c] =
            [full, half, theirs].map(|(mean, error)| format!("{mean:+.3}% ± {error:.3}"));
        let met = full.0 >= theirs.0;
        println!(
            "{}, gain over the defaults in {RUNS} runs: {a}; in half of them: {b}; Optuna: {c}: {}",
            solver.name,
            verdict(met)
        );
        all_met &= met;
    }
    Ok(all_met)
}

/// The work is fixed, so that any CPU time which Gavel takes shows.
pub fn overhead(lab: &Lab) -> Result<bool> {
    // The solver does not read this parameter, so every run costs the same.
    let solver = Solver { ranges: "UNREAD = { min = 0, max = 1 }", ..SOLVERS[0] };
    let program = solver.install(lab, 40)?;
    let mut seed = 0;
    let ours = || {
        seed += 1;
        Ok(solver.tune(lab, OVERHEAD_RUNS, seed)?.0)
    };
    let bare_loop = || {
        let started = Instant::now();
        on_two_threads(OVERHEAD_RUNS, |at| {
            score(lab, &program, &format!("cases/tour/{}.in", at % CASES), &Map::new().into())
        })?;
        Ok(started.elapsed().as_secs_f64())
    };
    let times = race(7, ours, bare_loop)?;
    Ok(report(&format!("tune, {OVERHEAD_RUNS} runs"), "a bare parallel loop", times, Target::None))
}
