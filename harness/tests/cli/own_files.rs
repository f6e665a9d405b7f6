//! No command replaces what the user wrote, and a case appears whole or not at all.

use crate::sandbox::{ECHO, Sandbox};

#[test]
fn no_output_replaces_a_source_or_a_case() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    #[cfg(unix)]
    sandbox.shell("mv cases/p moved; ln -s ../moved cases/p").exits(0);
    let before = sandbox.snapshot();
    let linked = if cfg!(unix) { "moved/a.in" } else { "cases/p/a.in" };
    for own in
        ["cases/p/a.out", "crates/p/src/lib.rs", "crates/kit/../p/Cargo.toml", "Cargo.toml", linked]
    {
        sandbox.run(&["test", "p", "--junit", own]).exits(2).says_on_stderr("your own files");
        sandbox.run(&["test", "nothing", "--junit", own]).exits(2);
        sandbox.run(&["bundle", "p", "-o", own]).exits(2).says_on_stderr("your own files");
    }
    sandbox
        .run(&["test", "p", "--keep-output", "cases/p"])
        .exits(2)
        .says_on_stderr("your own files");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn cases_that_are_added_at_once_all_arrive() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "p"]).exits(0);
    std::thread::scope(|scope| {
        for number in 0..12 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                sandbox.feed(&["add-case", "p"], &format!("{number}\n---\n{number}\n")).exits(0)
            });
        }
    });
    assert_eq!(sandbox.list("cases/p").len(), 25);
    (1..=12).for_each(|it| {
        assert_eq!(
            sandbox.read(&format!("cases/p/case-{it}.in")),
            sandbox.read(&format!("cases/p/case-{it}.out"))
        )
    });
}

#[test]
fn a_killed_import_leaves_no_part_of_a_file() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let answer = "1234567\n".repeat(8 << 20);
    sandbox.write_all("pack", &[("big.in", "2"), ("big.out", &answer)]);
    let import = ["import", "pack", "--name", "p"];
    let running = sandbox.start(&import);
    let is_done = || sandbox.path("cases/p/big.out").exists();
    assert!(crate::sandbox::eventually(
        || sandbox.list("target/gavel/drafts").len() > 1 || is_done()
    ));
    drop(running);
    assert!(!is_done() || sandbox.read("cases/p/big.out") == answer);
    sandbox.run(&import).exits(0);
    assert_eq!(sandbox.list("cases/p"), ["a.in", "a.out", "big.in", "big.out", "problem.toml"]);
    assert!(sandbox.read("cases/p/big.out") == answer);
}
