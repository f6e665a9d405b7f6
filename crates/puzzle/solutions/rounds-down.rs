//! Near miss: a round deals `tiles / step` tiles, which forgets the one at the start of a last,
//! shorter stretch.

use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    for _ in 0..input.read()? {
        let (rows, columns, step): (u64, u64, u64) = input.read()?;
        let (mut tiles, mut inversions) = (rows * columns - 1, 0);
        while tiles > step {
            let dealt = tiles / step;
            inversions += dealt * (dealt - 1) / 2 * (step - 1);
            tiles -= dealt;
        }
        writeln!(writer, "{}", if inversions % 2 == 0 { "YES" } else { "NO" })?;
    }
    Ok(())
}
