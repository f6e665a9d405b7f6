//! What the extreme inputs add to `submit`.

use super::lab::Lab;
use super::timing::{race, time, verdict};
use anyhow::Result;

const MOST_SECONDS: f64 = 2.0;

/// It sorts the values often enough to take about 50 ms at full size, whatever their order.
const SOLUTION: &str = "
use std::io::{BufRead, Write};
pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
        for _ in 0..TESTS {
        let n = input.read()?;
        let mut values: Vec<u64> = input.vec(n)?;
        let sum: u64 = values.iter().sum();
        for _ in 0..16 {
            for (at, value) in values.iter_mut().enumerate() {
                *value = (*value ^ at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 7;
            }
            values.sort_unstable();
        }
        std::hint::black_box(values);
        writeln!(writer, \"{sum}\")?;
    }
    Ok(())
}";

pub fn extremes(lab: &Lab) -> Result<bool> {
    for name in ["described", "bare"] {
        lab.sum_problem(name, 3)?;
    }
    time(&mut lab.harness("describe described n:2e5;a[n]:0..1e9"))?;
    let of_one_test = compare(lab, "one test", "1")?;
    // This has more ways to meet its bounds, and its tests are also run one by one.
    for name in ["described", "bare"] {
        std::fs::remove_dir_all(lab.path(format!("cases/{name}")))?;
        lab.write(format!("cases/{name}/1.in"), "2\n1\n5\n2\n1 2\n")?;
        lab.write(format!("cases/{name}/1.out"), "5\n3\n")?;
    }
    time(lab.harness("describe described").arg("t:1e4; t(n:2e5; a[n]:0..1e9); sum n <= 2e5"))?;
    Ok(compare(lab, "several tests", "input.read::<usize>()?")? && of_one_test)
}

/// `tests` is how the solution learns their number.
fn compare(lab: &Lab, kind: &str, tests: &str) -> Result<bool> {
    let solution = SOLUTION.replace("TESTS", tests);
    let mut edits = 0..;
    let edit = std::cell::RefCell::new(|name: &str| {
        let source = format!("{solution}\npub const EDIT: i32 = {};", edits.next().unwrap_or(0));
        lab.write(format!("crates/{name}/src/lib.rs"), source)
    });
    let submit = |name: &str| {
        edit.borrow_mut()(name)?;
        // As over SSH, so that the clipboard of this machine stays as it is.
        time(lab.harness(&format!("submit {name}")).env("SSH_CONNECTION", "1"))
    };
    let [with, without] = race(5, || submit("described"), || submit("bare"))?;
    let met = with - without <= MOST_SECONDS;
    println!(
        "submit with the extreme inputs, {kind}: {with:.2}s; without a description: {without:.2}s; {:.2}x as long, target {MOST_SECONDS}s more: {}",
        with / without,
        verdict(met)
    );
    Ok(met)
}
