//! Uses a problem's generator and brute force from `cargo test`.

use crate::{Result, Rng};

const CASES: u64 = 300;

type Solver = fn(&[u8], &mut Vec<u8>) -> Result<()>;

/// Panics with the input unless `solve` and `brute` print the same on some seeded inputs.
pub fn assert_agree(
    generate: fn(&mut Rng, &mut Vec<u8>) -> Result<()>,
    solve: Solver,
    brute: Solver,
) {
    for index in 0..CASES {
        let mut input = Vec::new();
        generate(&mut Rng::for_case(1, index), &mut input).expect("the generator failed");
        let shown = String::from_utf8_lossy(&input);
        let [output, answer] = [solve, brute].map(|solver| {
            let mut printed = Vec::new();
            solver(&input, &mut printed).unwrap_or_else(|error| panic!("{error}, on:\n{shown}"));
            String::from_utf8_lossy(&printed).into_owned()
        });
        assert_eq!(output, answer, "on:\n{shown}");
    }
}

/// The message with which `solve` refuses `input`. Panics if it accepts it.
pub fn refusal(solve: Solver, input: &str) -> String {
    let outcome = solve(input.as_bytes(), &mut Vec::new());
    outcome.expect_err("the input was accepted").to_string()
}
