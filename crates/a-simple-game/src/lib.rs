//! # A Simple Game (HDU 1851)
//!
//! **Task.** Two players take turns removing 1 to `L_i` stones from one pile `i` of `M_i`. Whoever
//! takes the last stone wins. Print `Yes` if the *second* player wins.
//!
//! **Insight.** A pile plays like a Nim heap of `M mod (L + 1)` stones, so the second player wins
//! exactly when those sizes XOR to zero. With no piles the first player cannot move, and loses.
//!
//! **Why.** By induction, a move reaches every smaller remainder modulo `L + 1` and never the same
//! one, so the remainder is the pile's Grundy number. Those of independent games combine by XOR.
//!
//! **Cost.** `O(n)` per game.

use std::io::{BufRead, Write};

#[derive(Clone, Copy, Debug)]
pub struct Pile {
    pub stones: u32,
    pub max_take: u32,
}

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let games: u64 = input.read()?;
    for _ in 0..games {
        let mut piles = Vec::new();
        for _ in 0..input.read_in(0..=10usize)? {
            let stones = input.read_in(1..=20)?;
            let max_take = input.read_in(1..=20)?;
            piles.push(Pile { stones, max_take });
        }
        let answer = if second_player_wins(&piles) { "Yes" } else { "No" };
        writeln!(writer, "{answer}")?;
    }
    input.finish()
}

pub fn second_player_wins(piles: &[Pile]) -> bool {
    let heaps = piles.iter().map(|pile| pile.stones % (pile.max_take + 1));
    heaps.fold(0, |sum, heap| sum ^ heap) == 0
}
