//! Searches the game tree. Neither remainders nor XOR appear here.

use a_simple_game::Pile;
use std::io::{BufRead, Write};

const MAX_POSITIONS: usize = 50_000;

pub fn brute(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    for _ in 0..input.read::<usize>()? {
        let count = input.read()?;
        let pairs = input.vec(count)?.into_iter();
        let piles: Vec<Pile> = pairs.map(|(stones, max_take)| Pile { stones, max_take }).collect();
        let lost = if positions(&piles) <= MAX_POSITIONS {
            mover_loses(&piles)
        } else {
            mover_loses_pile_by_pile(&piles)
        };
        writeln!(writer, "{}", if lost { "Yes" } else { "No" })?;
    }
    Ok(())
}

/// Searches the whole game.
pub fn mover_loses(piles: &[Pile]) -> bool {
    losing_positions(piles)[positions(piles) - 1]
}

/// For games too large to search whole. A part of a game can be replaced by the plain heap that
/// makes a lost game beside it, and a search finds that heap.
pub fn mover_loses_pile_by_pile(piles: &[Pile]) -> bool {
    let plain = |stones: u32| Pile { stones, max_take: stones };
    let merged = piles.iter().fold(plain(0), |merged, &pile| {
        let part = [merged, pile];
        let losing = losing_positions(&[merged, pile, plain(merged.stones + pile.stones)]);
        let mut beside_each_heap = losing.chunks(positions(&part));
        let heap = beside_each_heap.position(|positions| positions[positions.len() - 1]);
        plain(heap.expect("some heap balances every game") as u32)
    });
    merged.stones == 0
}

/// Whether the player to move loses, for each position. A position's digits, lowest first, are
/// the stones left in each pile.
fn losing_positions(piles: &[Pile]) -> Vec<bool> {
    let mut losing = vec![true; positions(piles)];
    for position in 0..losing.len() {
        if !losing[position] {
            continue;
        }
        let mut place = 1;
        for pile in piles {
            let digits = pile.stones as usize + 1;
            let gone = digits - 1 - position / place % digits;
            for taken in 1..=gone.min(pile.max_take as usize) {
                losing[position + taken * place] = false;
            }
            place *= digits;
        }
    }
    losing
}

fn positions(piles: &[Pile]) -> usize {
    piles.iter().map(|pile| pile.stones as usize + 1).product()
}
