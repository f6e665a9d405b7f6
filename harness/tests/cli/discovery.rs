//! What is a problem, what is a case, and that nothing passes in silence.

use crate::sandbox::{ECHO, Run, Sandbox, solution};
use std::fs;

#[test]
fn broken_problems_cost_only_their_own_verdict() {
    let sandbox = Sandbox::new();
    for name in ["bad-toml", "good", "no-answers", "no-cases", "no-dir", "uncompiled"] {
        sandbox.problem(name, ECHO);
    }
    for name in ["bad-toml", "good", "uncompiled", "orphan"] {
        sandbox.case(name, "a", "1\n", "1\n");
    }
    sandbox.settings("bad-toml", "title = 'x'\ntime-limt = '1s'\n");
    sandbox.write("cases/no-answers/a.in", "1\n");
    fs::remove_dir_all(sandbox.path("cases/no-dir")).unwrap();
    sandbox.solve("uncompiled", "let x: u8 = \"text\";");
    sandbox.library("helpers", "", &[("lib.rs", "")]);

    let report = sandbox.run(&["test-all", "--format", "json"]).exits(2).json();
    let expected = [
        (
            "bad-toml",
            "ERROR",
            "problem.toml:2: unknown key `time-limt`; did you mean `time-limit`?",
        ),
        ("good", "AC", ""),
        ("no-answers", "ERROR", "nothing to check"),
        ("no-cases", "ERROR", "nothing to check"),
        ("no-dir", "ERROR", "has no case directory"),
        ("orphan", "ERROR", "has no crate"),
        ("uncompiled", "CE", "mismatched types"),
    ];
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(problems.len(), expected.len());
    for (problem, (name, verdict, cause)) in problems.iter().zip(expected) {
        assert_eq!((&problem["name"], &problem["verdict"]), (&name.into(), &verdict.into()));
        assert!(problem["message"].as_str().unwrap_or("").contains(cause), "{problem}");
    }
    sandbox.run(&["test", "uncompiled", "good"]).exits(1).says("src/lib.rs:4");
    sandbox.run(&["list"]).exits(2).says("good").omits("helpers");
}

#[test]
fn cases_come_from_files_at_any_depth_and_from_the_settings() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    sandbox.case("echo", "10", "a", "a");
    sandbox.case("echo", "2", "b", "b");
    sandbox.write_all(
        "cases/echo",
        &[("deep/er/x.in", "c"), ("deep/er/x.ans", "c"), ("open.in", "d")],
    );
    sandbox.settings(
        "echo",
        "\u{feff}[[case]]\r\nname = 'inline'\r\ninput = '''\r\ne\r\n'''\r\noutput = 'e'",
    );
    let report = sandbox.judge("echo");
    let names: Vec<_> =
        report.0["cases"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["2", "10", "deep/er/x", "inline", "open"]);
    report.has("inline", "AC", "").has("open", "UNCHECKED", "");

    sandbox.run(&["test", "echo", "--case", "deep/*"]).exits(0).says("1 case (1 AC)");
    sandbox
        .run(&["test", "echo", "--case", "inlin"])
        .exits(2)
        .says_on_stderr("did you mean `inline`");
    sandbox.run(&["test", "ecko"]).exits(2).says_on_stderr("did you mean `echo`");
    Run::of(sandbox.command(&["test"]).current_dir(sandbox.path("crates/echo/src")), "").exits(0);

    for (file, cause) in [
        ("lost.out", "an answer with no input"),
        ("2.ans", "both a .out and a .ans"),
        ("inline.in", "two cases are called `inline`"),
        ("3.in.txt", "would be ignored"),
    ] {
        sandbox.write(&format!("cases/echo/{file}"), "x");
        sandbox.run(&["test-all"]).exits(2).says(cause);
        fs::remove_file(sandbox.path(&format!("cases/echo/{file}"))).unwrap();
    }
    for (settings, cause) in [
        ("time-limit = 2", "write it like \"2s\""),
        ("memory-limit = 'lots'", "write it like \"256MiB\""),
        ("tolerance = 1e6", "write it like 1e-6"),
        ("input-file = '../x'", "not a plain file name"),
        ("[[case]]\ninput = ''\nanswer = ''", "problem.toml:3"),
        (&format!("title = {}", "[".repeat(100_000)), "problem.toml:1"),
    ] {
        sandbox.settings("echo", settings);
        sandbox.run(&["test-all"]).exits(2).says(cause);
    }
}

#[test]
fn a_stale_binary_never_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rs", solution("write!(writer, \"old\")?;"));
    sandbox.problem("echo", ECHO);
    sandbox.case("echo", "a", "1", "1");
    sandbox.run(&["test-all"]).exits(0);
    // Cargo alone would take this older file for one that it has built.
    fs::rename(sandbox.path("old.rs"), sandbox.path("crates/echo/src/lib.rs")).unwrap();
    sandbox.judge("echo").has("a", "WA", "old");
    sandbox.solve("echo", ECHO);
    sandbox.run(&["test-all"]).exits(0);
    sandbox.solve("echo", "not rust");
    sandbox.run(&["test-all"]).exits(1).says("CE    echo");
}

#[test]
fn a_stray_folder_is_named() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    sandbox.case("echo", "a", "1", "1");
    sandbox.write("crates/notes/todo.txt", "");
    sandbox.run(&["test", "echo"]).exits(0);
    sandbox.run(&["test-all"]).exits(2).says("crates/notes has no Cargo.toml");
    sandbox.run(&["new", "other"]).exits(2).says_on_stderr("crates/notes has no Cargo.toml");
    assert_eq!(sandbox.list("cases"), ["echo"]);
}

#[test]
fn checked_builds_catch_overflow() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        "wrap",
        "let n: u8 = contest::Scanner::new(reader).read()?; write!(writer, \"{}\", n + 1)?;",
    );
    sandbox.case("wrap", "a", "255", "0");
    sandbox.run(&["test-all"]).exits(0);
    sandbox
        .run(&["test-all", "--checked"])
        .exits(1)
        .says("with overflow")
        .says("--case a --checked");
}

#[test]
fn globs_and_paths_select_problems() {
    let sandbox = Sandbox::new();
    for name in ["abc096-a", "abc096-b", "other"] {
        sandbox.run(&["new", name]).exits(0);
        sandbox.case(name, "a", "1 5", "5");
    }
    sandbox.run(&["test", "abc096*"]).exits(0).says("2 problems");
    let absolute = sandbox.path("crates/other/src/lib.rs");
    sandbox
        .run(&["test", absolute.to_str().unwrap(), "cases/other/a.in"])
        .exits(0)
        .says("1 problem ");
    sandbox.run(&["test", "abc096"]).exits(2).says_on_stderr("abc096*");
    sandbox.run(&["test", "xyz"]).exits(2).omits("did you mean");
}

#[test]
fn a_problem_that_was_never_edited_takes_one_line() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.run(&["new", "later"]).exits(0);
    sandbox.case("later", "a", "words", "7");
    assert_eq!(sandbox.run(&["test-all"]).exits(1).says("not started").out.lines().count(), 3);
    sandbox.run(&["test-all", "--skip-unstarted"]).exits(0).says("1 unstarted");
    sandbox.solve("later", ECHO);
    sandbox.run(&["test-all", "--skip-unstarted"]).exits(1);
}

#[test]
fn a_member_with_crates_of_its_own_is_not_the_workspace() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.library("algo", "", &[("lib.rs", ""), ("../crates/part/notes.txt", "")]);
    let mut inside = sandbox.command(&["test-all"]);
    crate::sandbox::Run::of(inside.current_dir(sandbox.path("crates/algo")), "")
        .exits(0)
        .says("1 case (1 AC)");
}
