//! Near miss: right, but it deals from a list, and so walks over all that is left in each round.

use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    for _ in 0..input.read()? {
        let (rows, columns, step): (usize, usize, usize) = input.read()?;
        let (mut tiles, mut inversions): (Vec<usize>, usize) = ((1..rows * columns).collect(), 0);
        while tiles.len() > step {
            let mut skipped = Vec::new();
            for (place, tile) in tiles.into_iter().enumerate() {
                match place % step {
                    0 => inversions += skipped.len(),
                    _ => skipped.push(tile),
                }
            }
            tiles = skipped;
        }
        writeln!(writer, "{}", if inversions % 2 == 0 { "YES" } else { "NO" })?;
    }
    Ok(())
}
