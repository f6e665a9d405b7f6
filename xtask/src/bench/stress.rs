//! Hunting on a sum of ten numbers.

use super::MissingPeer;
use super::lab::Lab;
use super::timing::{Target, race, report, time};
use anyhow::{Context, Result};

const OUR_CASES: u32 = 2_000_000;
const SHELL_CASES: u32 = 500;

const KIT: &str = "
use std::io::{BufRead, Write};
fn generate(rng: &mut kit::Rng, mut out: impl Write) -> kit::Result<()> {
    writeln!(out, \"10\")?;
    Ok(kit::write_line(out, rng.vec(10, |rng| rng.int(1..=1_000_000_000)))?)
}
fn brute(reader: impl BufRead, mut writer: impl Write) -> kit::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let mut sum = 0;
    for _ in 0..input.read::<usize>()? { sum += input.read::<i64>()?; }
    Ok(writeln!(writer, \"{sum}\")?)
}
kit::stress!(sum::solve, generate, brute);";

const GENERATOR: &str = "
fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let values = (1..=10).map(|at| format!(\"{} \", (seed * 2_654_435_761 * at) % 1_000_000_000));
    println!(\"10\\n{}\", values.collect::<String>());
}";

const SHELL_LOOP: &str = "for ((seed = 0; seed < $0; seed++)); do
    target/release/generate $seed > in && target/release/sum < in > got &&
    target/release/brute < in > wanted && cmp -s got wanted || exit 1
done";

pub fn beside_shell(lab: &Lab) -> Result<bool> {
    time(lab.command("bash").args(["-c", "command -v cmp"]))
        .context(MissingPeer("the shell loop needs `bash` and `cmp` on PATH"))?;
    let programs = ["sum", "brute", "generate"];
    programs.iter().try_for_each(|name| lab.sum_problem(name, 0))?;
    time(&mut lab.xtask("add-stress sum"))?;
    lab.write("crates/sum/kit/stress.rs", KIT)?;
    lab.write("crates/generate/src/main.rs", GENERATOR)?;
    programs.iter().try_for_each(|name| lab.release(name).map(drop))?;
    time(&mut lab.xtask("stress sum --runs 1"))?;
    let shell = ["-c", SHELL_LOOP, &SHELL_CASES.to_string()];
    let times = race(
        5,
        || {
            Ok(time(&mut lab.xtask(&format!("stress sum --runs {OUR_CASES}")))?
                / f64::from(OUR_CASES))
        },
        || Ok(time(lab.command("bash").args(shell))? / f64::from(SHELL_CASES)),
    )?;
    Ok(report("stress, for each case", "shell loop", times, Target::FasterBy(1000.0)))
}
