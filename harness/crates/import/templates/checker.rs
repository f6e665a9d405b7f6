use kit::{Result, Text, require};

/// `Ok` accepts. A failed `require!`, and output that is malformed or left unread, are wrong
/// answers. Any other error is the checker's own.
fn check(_input: &mut Text, output: &mut Text, answer: &mut Text) -> Result<()> {
    let expected: String = answer.read()?;
    let got: String = output.read()?;
    require!(got == expected, "expected {expected}, got {got}");
    answer.finish()
}

fn main() {
    kit::checker(check);
}
