use kit::{Result, Rng};
use std::io::{BufRead, Write};

/// Writes one valid input. Take all random numbers from `rng`, so that failures can be shrunk.
fn generate(rng: &mut Rng, mut out: impl Write) -> Result<()> {
    // Up to 8 while hunting, and 200,000 for `stress --max`.
    let n = rng.size(1..=rng.limit(8, 200_000));
    writeln!(out, "{n}")?;
    kit::write_line(out, rng.vec(n, |rng| rng.int(-1_000_000_000..=1_000_000_000)))?;
    Ok(())
}

/// A slow solution that is plainly right.
{{brute}}

kit::stress!({{solution}}, generate, brute);
