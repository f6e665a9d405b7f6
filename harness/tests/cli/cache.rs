//! A pass is remembered by content, and only a pass.

use crate::sandbox::{ECHO, Sandbox};
use std::fs;

fn is_cached(sandbox: &Sandbox) -> bool {
    sandbox.judge("echo").case("a")["cached"] == true
}

/// Changes a file as cargo and make would not notice.
#[cfg(unix)]
fn swap_quietly(sandbox: &Sandbox, path: &str, from: &str, to: &str) {
    assert_eq!(from.len(), to.len());
    let date = fs::metadata(sandbox.path(path)).unwrap().modified().unwrap();
    sandbox.edit(path, from, to);
    fs::File::open(sandbox.path(path)).unwrap().set_modified(date).unwrap();
}

#[test]
#[cfg(unix)]
fn any_changed_ingredient_runs_the_case_again() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        "echo",
        &format!("eprint!(\"one{{}}{{}}\", words::WORD, include_str!(\"note.txt\")); {ECHO}"),
    );
    sandbox.library("words", "", &[("lib.rs", "pub const WORD: &str = \"one\";")]);
    sandbox.depend("echo", "words = { path = '../words' }");
    sandbox.write("crates/echo/src/note.txt", "one");
    sandbox.case("echo", "a", "one", "one");
    sandbox.settings("echo", "time-limit = '2s'\nchecker = { command = ['sh', 'check.sh'] }");
    sandbox.write("cases/echo/check.sh", "# one");
    assert!(!is_cached(&sandbox));
    for (path, from, to) in [
        ("cases/echo/a.in", "one", "two"),
        ("cases/echo/a.out", "one", "two"),
        ("cases/echo/check.sh", "one", "two"),
        ("cases/echo/problem.toml", "2s", "3s"),
        ("crates/echo/src/lib.rs", "one", "two"),
        ("crates/echo/src/note.txt", "one", "two"),
        ("crates/words/src/lib.rs", "one", "two"),
    ] {
        assert!(is_cached(&sandbox));
        swap_quietly(&sandbox, path, from, to);
        assert!(!is_cached(&sandbox), "{path}");
    }
    sandbox.run(&["test-all"]).says("1 cached");
    sandbox.run(&["test-all", "--no-cache"]).exits(0).omits("cached");
}

#[test]
fn failures_and_damage_give_no_false_pass() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    sandbox.case("echo", "a", "1", "1");
    sandbox.case("echo", "b", "1", "2");
    let together = [(); 3].map(|()| sandbox.start(&["test-all"]));
    for run in together {
        run.finish().exits(1).says("(1 AC, 1 WA)");
    }
    assert!(is_cached(&sandbox));
    let path = sandbox.path("target/gavel/passes/release/echo");
    let sound = fs::read(&path).unwrap();
    let flipped: Vec<u8> =
        sound.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == 20)).collect();
    for damaged in [&sound[..sound.len() / 2], &flipped, b""] {
        fs::write(&path, damaged).unwrap();
        sandbox.run(&["test-all"]).exits(1).says("(1 AC, 1 WA)").omits("cached");
    }
    // Nothing can be stored, as on a full disk.
    fs::remove_dir_all(sandbox.path("target/gavel/passes")).unwrap();
    sandbox.write("target/gavel/passes", "");
    sandbox.write("target/gavel/programs/echo/release-main-bin/receipt.json", "{");
    sandbox.run(&["test-all"]).exits(1).says("(1 AC, 1 WA)").omits("cached");
}
