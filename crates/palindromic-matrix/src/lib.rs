//! # Palindromic Matrix (AtCoder, CODE FESTIVAL 2017 qual A, C)
//!
//! **Task.** Can the letters of an `H x W` matrix be rearranged so that every row and every column
//! is a palindrome?
//!
//! **Insight.** Mirroring ties the cells into groups that must hold one letter: `(H/2) * (W/2)`
//! groups of four, pairs along a middle row or column, and a lone centre if both sides are odd.
//! It is enough that the letters supply the fours, and that only the centre's has an odd count.
//!
//! **Why.** Both are clearly needed. Once the fours are placed every count keeps its parity, so
//! what is left splits into pairs and at most one single, and the cells left have that shape.
//!
//! **Cost.** `O(H * W)`.

use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let height: usize = input.read_in(1..=100)?;
    let width: usize = input.read_in(1..=100)?;
    let mut counts = [0; 26];
    for _ in 0..height {
        for letter in input.row(width)? {
            if !letter.is_ascii_lowercase() {
                return Err(input.reject("letters from a to z"));
            }
            counts[usize::from(letter - b'a')] += 1;
        }
    }
    input.finish()?;
    let possible = can_mirror(height, width, &counts);
    writeln!(writer, "{}", if possible { "Yes" } else { "No" })?;
    Ok(())
}

/// `counts` tells how often each letter occurs, and sums to `height * width`.
pub fn can_mirror(height: usize, width: usize, counts: &[usize]) -> bool {
    let fours: usize = counts.iter().map(|count| count / 4).sum();
    let singles: usize = counts.iter().map(|count| count % 2).sum();
    fours >= (height / 2) * (width / 2) && singles == height * width % 2
}
