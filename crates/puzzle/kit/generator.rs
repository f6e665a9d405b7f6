use kit::Rng;
use std::io::Write;

pub fn generate(rng: &mut Rng, mut out: impl Write) -> kit::Result<()> {
    let queries = rng.size(1..=rng.limit(3, 100));
    writeln!(out, "{queries}")?;
    for _ in 0..queries {
        let side = 2..=rng.limit(40, 1000);
        let (rows, columns) = (rng.size(side.clone()), rng.size(side));
        writeln!(out, "{rows} {columns} {}", rng.int(1..=rows * columns - 2))?;
    }
    Ok(())
}
