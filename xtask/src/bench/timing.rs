//! Clocks, and the lines that report them.

use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

#[derive(Clone, Copy)]
pub enum Target {
    FasterBy(f64),
    Within(f64),
    /// The figure is only reported.
    None,
}

/// Seconds that a command takes, which must succeed.
pub fn time(command: &mut Command) -> Result<f64> {
    Ok(run(command, 0)?.0)
}

/// Seconds and stdout of a command that must exit with `code`.
pub fn run(command: &mut Command, code: i32) -> Result<(f64, Vec<u8>)> {
    let started = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = started.elapsed().as_secs_f64();
    let said =
        || String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    ensure!(output.status.code() == Some(code), "{command:?} failed:\n{}", said());
    Ok((seconds, output.stdout))
}

/// Seconds until a command prints its first line, and until it has succeeded.
pub fn first_line_and_end(command: &mut Command) -> Result<[f64; 2]> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no stdout")?).lines();
    lines.next().context("it printed nothing")??;
    let first = started.elapsed();
    lines.for_each(drop);
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok([first, started.elapsed()].map(|time| time.as_secs_f64()))
}

/// The median time of each of two jobs that take turns.
pub fn race(
    rounds: usize,
    mut ours: impl FnMut() -> Result<f64>,
    mut theirs: impl FnMut() -> Result<f64>,
) -> Result<[f64; 2]> {
    let times = (0..rounds).map(|_| Ok([ours()?, theirs()?])).collect::<Result<Vec<_>>>()?;
    Ok([0, 1].map(|side| median(times.iter().map(|round| round[side]).collect())))
}

/// The results of `work` for each number below `count`, in no order.
pub fn on_two_threads<T: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let take_turns = || -> Result<Vec<T>> {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers.take_while(|&number| number < count).map(&work).collect()
    };
    thread::scope(|scope| {
        let other = scope.spawn(take_turns);
        let mut results = take_turns()?;
        results.extend(other.join().ok().context("a thread panicked")??);
        Ok(results)
    })
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The peak memory of the command's own process in MiB, where `/proc` tells it.
pub fn peak_mib(command: &mut Command) -> Result<Option<f64>> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let status = format!("/proc/{}/status", child.id());
    let mut peak = None;
    while child.try_wait()?.is_none() {
        let text = fs::read_to_string(&status).unwrap_or_default();
        let kib = text.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
        peak = kib.and_then(|kib| kib.parse::<f64>().ok()).or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    Ok(peak.map(|kib| kib / 1024.0))
}

/// Prints one comparison, and returns false if it misses a target.
pub fn report(work: &str, peer: &str, [ours, theirs]: [f64; 2], target: Target) -> bool {
    let (faster, as_long) = (theirs / ours, ours / theirs);
    let judged = |ratio: String, met: bool| (format!("{ratio}: {}", verdict(met)), met);
    let (result, met) = match target {
        Target::FasterBy(least) => {
            judged(format!("{faster:.1}x faster, target {least}x"), faster >= least)
        }
        Target::Within(most) => {
            judged(format!("{as_long:.2}x as long, target {most}x"), as_long <= most)
        }
        Target::None => (format!("{as_long:.2}x as long"), true),
    };
    let ours = Duration::from_secs_f64(ours);
    let theirs = Duration::from_secs_f64(theirs);
    println!("{work}: {ours:.2?}; {peer}: {theirs:.2?}; {result}");
    met
}

pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
