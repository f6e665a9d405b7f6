//! Near miss: finds the groups of four, and trusts that the rest pairs up.

use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let (height, width): (usize, usize) = input.read()?;
    let letters = input.grid(height, width)?.concat();
    let count = |letter: u8| letters.iter().filter(|&&other| other == letter).count();
    let fours: usize = (b'a'..=b'z').map(|letter| count(letter) / 4).sum();
    writeln!(writer, "{}", if fours >= (height / 2) * (width / 2) { "Yes" } else { "No" })?;
    Ok(())
}
