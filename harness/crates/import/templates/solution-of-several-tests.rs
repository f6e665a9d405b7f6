use std::io::{BufRead, Write};

pub fn solve(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let tests: usize = input.read()?;
    for _ in 0..tests {
        let n: usize = input.read()?;
        let values: Vec<i64> = input.vec(n)?;
        writeln!(writer, "{}", values.iter().sum::<i64>())?;
    }
    Ok(())
}
