//! One contest from start to end, short enough to run on every system.

use crate::sandbox::Sandbox;

const GUESSER: &str = "let mut input = contest::Scanner::new(reader);
    for guess in 1..=input.read::<u32>()? {
        writeln!(writer, \"{guess}\")?;
        writer.flush()?;
        if input.read::<i8>()? == 0 { break }
    }";

#[test]
fn from_init_to_bundle() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["init"]).exits(0);
    sandbox.run(&["new", "sum"]).exits(0);
    sandbox.feed(&["add-case", "sum", "--name", "deep/er"], "2\r\n3 4\r\n---\r\n7\r\n").exits(0);
    sandbox.problem("guess", GUESSER);
    sandbox.run(&["add-interactor", "guess"]).exits(0);
    sandbox.feed(&["add-case", "guess"], "9 5\n").exits(0);
    sandbox.run(&["test-all"]).exits(0).says("2 cases (2 AC)");
    sandbox.run(&["run", "sum", "--case", "deep/er"]).exits(0).says("7\n").says_on_stderr("MiB");

    sandbox.run(&["add-stress", "sum", "--no-brute"]).exits(0);
    sandbox
        .run(&["stress", "sum", "--seed", "1", "--runs", "500"])
        .exits(0)
        .omits("its own process");
    sandbox.run(&["bundle", "sum", "-o", "sum.rs"]).exits(0).says_on_stderr("AC    sum");
    sandbox.edit("crates/sum/src/lib.rs", "    Ok(())", "    assert!(n < 3);\n    Ok(())");
    sandbox
        .run(&["stress", "sum", "--seed", "1", "--runs", "500"])
        .exits(1)
        .says("RE sum / stress-1");
    assert_eq!(sandbox.read("cases/sum/stress-1.in"), "3\n0 0 0\n");
}
