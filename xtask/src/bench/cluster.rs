//! `--cluster`, on a scheduler and workers on this machine.

use super::MissingPeer;
use super::dask::Dask;
use super::lab::Lab;
use super::timing::{Target, median, report, time};
use anyhow::{Context, Result};
use std::fs;

const WORKERS: usize = 4;
const SLOTS: usize = 32;
const SLEEPING_CASES: usize = 640;
const QUICK_CASES: usize = 2000;
/// Linux counts CPU time in hundredths of a second.
const MILLIS_PER_TICK: f64 = 10.0;

const SLEEPER: &str = "fn main() {
    let seconds: u64 = contest::param(\"SLEEP\", 0);
    std::thread::sleep(std::time::Duration::from_secs(seconds));
    let numbers: Vec<u64> = contest::Scanner::new(std::io::stdin().lock()).vec(3).unwrap();
    println!(\"{}\", numbers[1] + numbers[2]);
}";

pub fn measure(lab: &Lab) -> Result<bool> {
    let mut dask =
        Dask::start().context(MissingPeer("`dask` does not run; pip install distributed"))?;
    let programs = lab.install_as_gavel()?;
    (0..WORKERS).try_for_each(|_| dask.add_worker(SLOTS / WORKERS, &programs))?;
    lab.write("sleeper.rs", SLEEPER)?;
    time(&mut lab.harness("new sleeper --from sleeper.rs"))?;
    let test = |flags: &str| {
        time(&mut lab.harness(&format!("test sleeper --cluster {}{flags}", dask.address)))
    };
    lab.sum_cases("sleeper", SLEEPING_CASES)?;
    test("")?;
    let times = (0..3).map(|_| test(" --param SLEEP=1")).collect::<Result<_>>()?;
    let ideal = (SLEEPING_CASES / SLOTS) as f64;
    let work = format!("{SLEEPING_CASES} cases of one second on {SLOTS} slots");
    let met = report(&work, "the ideal", [median(times), ideal], Target::Within(1.25));

    let scheduler = dask.scheduler.id().to_string();
    let spent = || Some([cpu_millis("self", CHILDREN)?, cpu_millis(&scheduler, OWN)?]);
    lab.sum_cases("sleeper", QUICK_CASES)?;
    let before = spent();
    test("")?;
    if let Some((before, after)) = before.zip(spent()) {
        let [client, scheduler] = [0, 1].map(|at| (after[at] - before[at]) / QUICK_CASES as f64);
        println!(
            "CPU time for each of {QUICK_CASES} cases: {client:.2} ms in the client, {scheduler:.2} ms in the scheduler"
        );
    }
    Ok(met)
}

/// Where the user and system times begin in /proc/PID/stat, counted from after the name.
const OWN: usize = 11;
const CHILDREN: usize = 13;

fn cpu_millis(process: &str, first_field: usize) -> Option<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(first_field).take(2);
    fields.map(|ticks| Some(ticks.parse::<f64>().ok()? * MILLIS_PER_TICK)).sum()
}
