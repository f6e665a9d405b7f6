use kit::{Replies, Result, Text, require};
use std::io::Write;

/// `input` is the case, which the solution never sees. `Ok` accepts. A failed `require!` and a
/// malformed reply are wrong answers. This example plays "guess the number".
fn interact(input: &mut Text, replies: &mut Replies, solution: &mut dyn Write) -> Result<()> {
    let (max, secret): (u32, u32) = input.read()?;
    writeln!(solution, "{max}")?;
    for guesses in 1.. {
        let guess = replies.read_in(1..=max)?;
        require!(guesses <= 30, "more than 30 guesses");
        writeln!(solution, "{}", secret.cmp(&guess) as i8)?;
        if guess == secret {
            break;
        }
    }
    Ok(())
}

fn main() {
    kit::interactor(interact);
}
