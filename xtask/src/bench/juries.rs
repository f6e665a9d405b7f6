//! What the harness adds to a solution and its interactor or scorer. The peer runs the very
//! programs that the harness built, with no limits and no measuring.

use super::lab::Lab;
use super::timing::{Target, on_two_threads, race, report, time};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Instant;

const SEEDS: usize = 2000;

const ECHO: &str = "
pub fn solve(reader: impl std::io::BufRead, mut writer: impl std::io::Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    while let number @ 1.. = input.read::<u32>()? { writeln!(writer, \"{number}\")?; writer.flush()?; }
    Ok(())
}";

const INTERACTOR: &str = "
fn main() { kit::interactor(|input, replies, solution| {
    for round in 1..=input.read::<u32>()? { writeln!(solution, \"{round}\")?; replies.read_in(round..=round)?; }
    Ok(writeln!(solution, \"0\")?)
}) }";

const SCORER: &str = "
fn main() {
    let texts: Vec<String> = std::env::args().skip(1).map(|it| std::fs::read_to_string(it).unwrap()).collect();
    println!(\"Score = {}\", texts[1].trim());
}";

pub fn dialogue(lab: &Lab) -> Result<bool> {
    lab.sum_problem("talk", 0)?;
    time(&mut lab.harness("add-interactor talk"))?;
    lab.write("crates/talk/src/lib.rs", ECHO)?;
    lab.write("crates/talk/kit/interactor.rs", INTERACTOR)?;
    lab.write("cases/talk/a.in", "50000")?;
    let ours = || time(&mut lab.harness("test talk --no-cache"));
    ours()?;
    let solution = lab.judged_program("talk", "release-main-bin")?;
    let interactor = lab.judged_program("talk", "checked-interactor-bin")?;
    let plain_pipes = || {
        let started = Instant::now();
        let mut asking = lab.command(&interactor);
        let mut asking =
            asking.arg("cases/talk/a.in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (questions, replies) =
            asking.stdout.take().zip(asking.stdin.take()).context("no pipes")?;
        lab.command(&solution).stdin(questions).stdout(replies).status()?;
        ensure!(asking.wait()?.code() == Some(42), "the interactor did not accept");
        Ok(started.elapsed().as_secs_f64())
    };
    Ok(report(
        "a dialogue of 50,000 rounds",
        "plain pipes",
        race(11, ours, plain_pipes)?,
        Target::Within(1.5),
    ))
}

pub fn seeds(lab: &Lab) -> Result<bool> {
    lab.sum_problem("quick", SEEDS)?;
    lab.sum_problem("vis", 0)?;
    lab.write("crates/vis/src/main.rs", SCORER)?;
    let scorer = lab.release("vis")?;
    let settings =
        format!("score = 'max'\nchecker = {{ command = [{scorer:?}], protocol = 'ahc' }}");
    lab.write("cases/quick/problem.toml", settings)?;
    let ours = || time(&mut lab.harness("test quick -j 2"));
    ours()?;
    let solution = lab.judged_program("quick", "release-main-bin")?;
    let times = race(7, ours, || bare_loop(lab, &solution, &scorer))?;
    Ok(report("2,000 seeds", "a bare parallel loop", times, Target::None))
}

fn bare_loop(lab: &Lab, solution: &Path, scorer: &Path) -> Result<f64> {
    let started = Instant::now();
    on_two_threads(SEEDS, |seed| {
        let input = lab.path(format!("cases/quick/{seed}.in"));
        let output = lab.path(format!("{:?}.out", thread::current().id()));
        lab.command(solution).stdin(File::open(&input)?).stdout(File::create(&output)?).status()?;
        let printed = lab.command(scorer).args([input, output]).output()?.stdout;
        let expected = format!("Score = {}", seed + 7);
        ensure!(printed.starts_with(expected.as_bytes()), "seed {seed} has a wrong score");
        Ok(())
    })?;
    Ok(started.elapsed().as_secs_f64())
}
