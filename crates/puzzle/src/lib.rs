//! # Puzzle (HDU 6048)
//!
//! **Task.** Tiles `1..N*M` are dealt onto an `N x M` board in rounds, each round taking every
//! `P`-th of the tiles left, from the first. Can sliding sort the board?
//!
//! **Insight.** It can exactly when the dealt order has an even number of inversions.
//!
//! **Why.** A slide swaps the gap with a tile, and the gap needs an even number of slides to get
//! home, so only even permutations are reachable; from 2 x 2 up, all of them are. The `i`-th tile
//! of a round (from zero) comes before the `i * (P - 1)` smaller tiles that the round skipped, so
//! a round of `k` tiles adds `k * (k - 1) / 2 * (P - 1)` inversions.
//!
//! **Cost.** Rounds of equal `k` are summed at once. Fewer than `sqrt(N*M)` rounds have a larger
//! `k` than `sqrt(N*M)`, and as few values of `k` lie below it: `O(sqrt(N*M))` per query.

use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let queries: usize = input.read_in(0..=100)?;
    for _ in 0..queries {
        let rows: u64 = input.read_in(2..=1000)?;
        let columns: u64 = input.read_in(2..=1000)?;
        let step: u64 = input.read_in(1..=rows * columns - 2)?;
        let solvable = inversions(rows * columns - 1, step) % 2 == 0;
        writeln!(writer, "{}", if solvable { "YES" } else { "NO" })?;
    }
    input.finish()
}

/// Inversions in the order that dealing `tiles` tiles with `step` produces.
pub fn inversions(mut tiles: u64, step: u64) -> u64 {
    let mut total = 0;
    while tiles > step {
        let dealt = (tiles - 1) / step + 1;
        let rounds = (tiles - (dealt - 1) * step - 1) / dealt + 1;
        total += rounds * (dealt * (dealt - 1) / 2) * (step - 1);
        tiles -= rounds * dealt;
    }
    total
}
