use kit::{Result, Rng};
use std::io::{BufRead, Write};

/// A slow solution that is plainly right.
{{brute}}

/// While this writes nothing, the inputs come from `input-format` in problem.toml.
fn generate(_rng: &mut Rng, _out: impl Write) -> Result<()> {
    Ok(())
}

kit::stress!({{solution}}, generate, brute);
