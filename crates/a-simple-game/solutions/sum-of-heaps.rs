//! Near miss: takes the parity of the heaps' sum for their XOR.

use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    for _ in 0..input.read()? {
        let count = input.read()?;
        let piles: Vec<(u32, u32)> = input.vec(count)?;
        let sum: u32 = piles.iter().map(|(stones, max_take)| stones % (max_take + 1)).sum();
        writeln!(writer, "{}", if sum % 2 == 0 { "Yes" } else { "No" })?;
    }
    Ok(())
}
