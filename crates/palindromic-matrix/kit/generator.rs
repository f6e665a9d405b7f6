use kit::Rng;
use std::io::Write;

/// Random letters nearly always give `No`, so this mirrors a matrix and then spoils it a little.
pub fn generate(rng: &mut Rng, mut out: impl Write) -> kit::Result<()> {
    let side = 1..=rng.limit(9, 100);
    let (height, width) = (rng.size(side.clone()), rng.size(side));
    let last_letter = rng.int(b'a'..=b'z');
    let mut cells: Vec<u8> = Vec::new();
    for cell in 0..height * width {
        let (row, column) = (cell / width, cell % width);
        let twin = row.min(height - 1 - row) * width + column.min(width - 1 - column);
        let mirrored = cells.get(twin).copied();
        cells.push(mirrored.unwrap_or_else(|| rng.int(b'a'..=last_letter)));
    }
    for _ in 0..rng.int(0..=2) {
        let (cell, letter) = (rng.index(cells.len()), rng.int(b'a'..=last_letter));
        cells[cell] = letter;
        if rng.chance(0.7) {
            cells[height * width - 1 - cell] = letter;
        }
    }
    rng.shuffle(&mut cells);
    writeln!(out, "{height} {width}")?;
    for row in cells.chunks(width) {
        writeln!(out, "{}", std::str::from_utf8(row)?)?;
    }
    Ok(())
}
