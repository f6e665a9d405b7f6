use kit::Rng;
use std::io::Write;

pub fn generate(rng: &mut Rng, mut out: impl Write) -> kit::Result<()> {
    let games = rng.size(1..=rng.limit(3, 1000));
    writeln!(out, "{games}")?;
    for _ in 0..games {
        let piles = rng.size(0..=10);
        writeln!(out, "{piles}")?;
        for _ in 0..piles {
            writeln!(out, "{} {}", rng.int(1..=20), rng.int(1..=20))?;
        }
    }
    Ok(())
}
