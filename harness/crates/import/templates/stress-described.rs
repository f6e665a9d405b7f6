use kit::Result;
use std::io::{BufRead, Write};

/// A slow solution that is plainly right.
{{brute}}

// The inputs come from `input-format` in problem.toml.
kit::stress!({{solution}}, brute = brute);
