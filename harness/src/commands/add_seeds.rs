//! `add-seeds`.

use crate::cli::AddSeeds;
use anyhow::{Result, ensure};
use gavel_build::plan::{Plan, Profile, Program, Solutions, Source, helper_limits};
use gavel_judge::engine::Engine;
use gavel_judge::{execute, report};
use gavel_os::{Ending, Launch, files, ui};
use gavel_stress::{Given, Helpers, InputRequest, Maker};
use gavel_text::{self as text, count};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::config::{self, Protocol};
use gavel_workspace::store::{CaseNames, Store};
use gavel_workspace::{Workspace, case_dir};
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

const GENERATOR_TIME: Duration = Duration::from_secs(60);
const HOPELESS_FAILURES: usize = 3;

/// Each with its seed.
type Inputs = Vec<(u64, Data)>;

pub fn add_seeds(workspace: &Workspace, args: &AddSeeds) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    let suite = Suite::load_or_empty(&problem.name)?;
    let plan = Plan::without_jury(&problem, &suite.config, &Solutions::Main)?;
    let highest = suite.cases.iter().filter_map(|case| case.name.parse::<u64>().ok()).max();
    let first = args.first.unwrap_or(highest.map_or(0, |seed| seed.saturating_add(1)));
    let seeds = first..first.saturating_add(args.count.into());
    let engine = super::engine(workspace)?;
    let scratch = files::scratch_dir()?;
    let inputs = match &suite.config.generator {
        Some(generator) if generator.protocol == Protocol::Ahc => {
            let generator = config::ExternalProgram {
                args: [&generator.args[..], &args.arguments].concat(),
                ..generator.clone()
            };
            from_ahc(&engine, &plan, &generator, &seeds, scratch.path())?
        }
        generator => {
            ensure!(
                generator.is_some() || args.arguments.is_empty(),
                "only a `generator` in problem.toml takes arguments; a Rust generator can read variables with `contest::param`"
            );
            one_by_one(&engine, &plan, &suite, &args.arguments, &seeds, scratch.path())?
        }
    };

    let mut store = Store::open(workspace)?;
    let known = Suite::load_or_empty(&problem.name)?.cases;
    let mut digests =
        known.iter().map(|case| case.input.digest()).collect::<Result<HashSet<u128>>>()?;
    let mut names = CaseNames::new(&known);
    let mut added = 0;
    let generated = inputs.len();
    for (seed, input) in inputs {
        engine.cancel.check()?;
        if digests.insert(input.digest()?) {
            let name = names.nearest_free(&format!("{seed:04}"));
            store.add_case(&case_dir(&problem.name), &mut names, &Case::new(name, input, None))?;
            added += 1;
        }
    }
    let name = &problem.name;
    let last = seeds.end - 1;
    ui::print(format!(
        "added {} to cases/{name}, from seeds {first} to {last}",
        count(added, "case")
    ));
    if let repeats @ 1.. = generated - added {
        ui::note(format!("{} gave an input that the problem has already", count(repeats, "seed")));
    }
    Ok(0)
}

/// AtCoder's `gen` takes all seeds at once, so one that fails takes the later ones with it.
fn from_ahc(
    engine: &Engine,
    plan: &Plan,
    generator: &config::ExternalProgram,
    seeds: &Range<u64>,
    dir: &Path,
) -> Result<Inputs> {
    let source = Source::of_external(generator, &case_dir(&plan.problem.name));
    let built = engine
        .build(plan, &source, Profile::RELEASE)
        .map_err(|error| error.of_helper("the generator"))?;
    let generate = |seeds: Range<u64>, folder: &str| {
        run_gen(engine, &built.program, &generator.args, seeds, &dir.join(folder))
    };
    ui::status("generating");
    generate(seeds.clone(), "all").or_else(|_| {
        each_seed(engine, seeds, |seed| {
            Ok(generate(seed..seed + 1, &seed.to_string())?.remove(0).1)
        })
    })
}

/// It numbers what it writes by position. AHC001's reads the seeds from stdin, and the others from
/// the file that they are given.
fn run_gen(
    engine: &Engine,
    generator: &Program,
    args: &[String],
    seeds: Range<u64>,
    dir: &Path,
) -> Result<Inputs> {
    let list: String = seeds.clone().map(|seed| format!("{seed}\n")).collect();
    files::create(&dir.join("seeds.txt"), list.as_bytes())?;
    let limits = helper_limits(GENERATOR_TIME + Duration::from_secs(seeds.end - seeds.start));
    let launch =
        Launch::new(&generator.command, dir, limits).with_args(["seeds.txt"]).with_args(args);
    let stdin = files::open(&dir.join("seeds.txt"))?.into();
    let run = execute::run(&launch.with_env("RUST_BACKTRACE", 0), stdin, u64::MAX, &engine.cancel)?;
    ensure!(run.ending == Ending::SUCCESS, "the generator {}", report::crash_cause(&run));
    let input = |(at, seed): (usize, u64)| {
        let file = format!("in/{at:04}.txt");
        ensure!(dir.join(&file).is_file(), "the generator did not write {file}");
        Ok((seed, Data::File(dir.join(file))))
    };
    seeds.enumerate().map(input).collect()
}

/// Leaves out the seeds that fail, unless the first few all do.
fn each_seed(
    engine: &Engine,
    seeds: &Range<u64>,
    mut generate: impl FnMut(u64) -> Result<Data>,
) -> Result<Inputs> {
    let mut inputs = Vec::new();
    let mut failures = Vec::new();
    for seed in seeds.clone() {
        ui::progress((seed - seeds.start) as usize, (seeds.end - seeds.start) as usize, "seeds");
        match generate(seed) {
            Ok(input) => inputs.push((seed, input)),
            Err(error) => failures.push((seed, error)),
        }
        engine.cancel.check()?;
        if inputs.is_empty() && failures.len() == HOPELESS_FAILURES {
            break;
        }
    }
    if let Some((seed, error)) = failures.first() {
        ensure!(!inputs.is_empty(), "nothing was added; on seed {seed}, {error:#}");
        let failed = text::list(failures.iter().map(|(seed, _)| seed.to_string()));
        ui::warning(format!("these seeds were left out: {failed}; on seed {seed}, {error:#}"));
    }
    Ok(inputs)
}

/// From the problem's Rust generator, or from a program that takes a seed.
fn one_by_one(
    engine: &Engine,
    plan: &Plan,
    suite: &Suite,
    arguments: &[String],
    seeds: &Range<u64>,
    dir: &Path,
) -> Result<Inputs> {
    let source = suite
        .config
        .generator
        .as_ref()
        .map(|it| Source::of_external(it, &case_dir(&plan.problem.name)));
    let given = Given { generator: source.as_ref(), arguments, reference: None };
    Helpers::check_available(plan, suite, given)?;
    let helpers = Helpers::build(engine, plan, suite, given)?;
    let mut maker = Maker::new(engine, &helpers, GENERATOR_TIME);
    helpers.warning.iter().for_each(ui::warning);
    each_seed(engine, seeds, |seed| {
        let generated = maker.generate(&InputRequest::Uniform { seed })?;
        let path = dir.join(seed.to_string());
        files::create(&path, generated.input.as_slice()).map(|()| Data::File(path))
    })
}
