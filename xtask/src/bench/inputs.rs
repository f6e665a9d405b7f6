//! How long it takes to make an input whose values have little room.

use super::lab::Lab;
use super::timing::{Target, median, peak_mib, report, time};
use anyhow::Result;
use std::fs;

const RUNS: usize = 5;
/// Four times the input may take this much more of time and of memory.
const MOST_GROWTH: f64 = 6.0;

/// Each has about half a million numbers for the first bound, and four times that for the second.
const KINDS: [(&str, &str, [u32; 2]); 4] = [
    ("a plain list", "n:BOUND; a[n]:n", [500_000, 2_000_000]),
    ("a permutation", "n:BOUND; a[n]:n distinct", [500_000, 2_000_000]),
    ("a complete graph", "n:BOUND m:0..n*(n-1)/2; graph(n, m)", [707, 1414]),
    ("all pairs as distinct rows", "n:BOUND m:n*n; m(x:n y:n) distinct", [500, 1000]),
];

struct Cost {
    seconds: f64,
    peak_mib: Option<f64>,
}

pub fn beside_plain_list(lab: &Lab) -> Result<bool> {
    lab.sum_problem("made", 0)?;
    let mut plain_seconds = None;
    let mut all_met = true;
    for (kind, description, bounds) in KINDS {
        let [small, large] =
            bounds.map(|bound| cost(lab, &description.replace("BOUND", &bound.to_string())));
        let (small, large) = (small?, large?);
        let plain = *plain_seconds.get_or_insert(large.seconds);
        report(
            &format!("making {kind} of 2 million numbers"),
            "a plain list",
            [large.seconds, plain],
            Target::None,
        );
        all_met &= report(
            "  the same",
            "a quarter of it",
            [large.seconds, small.seconds],
            Target::Within(MOST_GROWTH),
        );
        if let Some((large, small)) = large.peak_mib.zip(small.peak_mib) {
            all_met &= large <= small * MOST_GROWTH;
            println!(
                "  its memory: {large:.0} MiB; for a quarter of it: {small:.0} MiB; target {MOST_GROWTH}x"
            );
        }
    }
    Ok(all_met)
}

fn cost(lab: &Lab, description: &str) -> Result<Cost> {
    time(lab.harness("describe made").arg(description))?;
    let make = || lab.harness("add-seeds made -n 1 --first 0");
    let forget = || fs::remove_file(lab.path("cases/made/0000.in"));
    let timed = |_| time(&mut make()).and_then(|seconds| Ok(forget().map(|()| seconds)?));
    let seconds = median((0..RUNS).map(timed).collect::<Result<_>>()?);
    let peak_mib = peak_mib(&mut make())?;
    forget()?;
    Ok(Cost { seconds, peak_mib })
}
