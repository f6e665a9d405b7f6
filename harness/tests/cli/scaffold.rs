//! `new`, `add-case`, `run`, `list` and `completions`.

use crate::sandbox::{Run, Sandbox};

#[test]
fn a_new_problem_compiles_cleanly_and_takes_cases() {
    let sandbox = Sandbox::new();
    let title = "Say \"hi\"\n[[case]] \\ \u{1b}[31m";
    let new = ["new", "sum", "--title", title, "--time-limit", "1500ms", "--memory-limit", "64MB"];
    sandbox.run(&new).exits(0).says("next:");
    assert_eq!(sandbox.list(""), ["Cargo.lock", "Cargo.toml", "cases", "crates", "target"]);
    let settings: toml::Table = sandbox.read("cases/sum/problem.toml").parse().unwrap();
    assert_eq!(settings["title"].as_str(), Some(title));
    for command in ["add-checker", "add-interactor", "add-stress"] {
        sandbox.run(&[command, "sum"]).exits(0);
        sandbox.run(&[command, "sum"]).exits(2).says_on_stderr("exists already");
    }
    assert_eq!(
        sandbox.cargo(&["check", "--quiet", "--locked", "--all-targets", "-p", "sum"]).err,
        ""
    );
    std::fs::remove_dir_all(sandbox.path("crates/sum/kit")).unwrap();

    sandbox.feed(&["add-case", "sum"], "2\n3 4\n---\n7\n").exits(0);
    sandbox.write_all(".", &[("i", "1\n5\n"), ("o", "6\n")]);
    let from_files = ["add-case", "sum", "--name", "bad", "--input", "i", "--output", "o"];
    sandbox.run(&from_files).exits(0);
    sandbox.run(&from_files).exits(2).says_on_stderr("exists already");
    sandbox.feed(&["add-case", "sum", "--name", "../out"], "1").exits(2);
    sandbox.run(&["add-case", "sum"]).exits(2).says_on_stderr("standard input was empty");
    sandbox.judge("sum").has("case-1", "AC", "").has("bad", "WA", "expected `6`, got `5`");
    sandbox.run(&["list"]).exits(0).says("1500ms    64MiB      2").omits("\u{1b}");

    assert_eq!(sandbox.feed(&["run", "sum"], "2\n20 22\n").exits(0).out, "42\n");
    let cut_short = sandbox.feed(&["run", "sum"], "2\n20 x\n").exits(1);
    assert_eq!(cut_short.err, "error: input line 2: expected i64, found \"x\"\n");
}

#[test]
fn a_solution_may_use_std_alone_and_recurse_deeply() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "deep"]).exits(0);
    sandbox.write(
        "crates/deep/src/lib.rs",
        "use std::io::{self, BufRead, Write};
        fn depth(n: u64) -> u64 { if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 } }
        pub fn solve(_: impl BufRead, mut out: impl Write) -> io::Result<()> {
            writeln!(out, \"{}\", depth(1_000_000))
        }",
    );
    sandbox.case("deep", "a", "", "1000000");
    sandbox.run(&["test", "deep"]).exits(0);
    sandbox.run(&["run", "deep"]).exits(0).says("1000000");
}

#[test]
fn names_that_would_break_something_are_refused_with_one_that_works() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "two-sum"]).exits(0);
    sandbox.depend("two-sum", "serde = '1'");
    sandbox.run(&["new", "other"]).exits(0);
    for name in [
        "two-sum", "two_sum", "../up", "a/b", "fn", "std", "build", "1a", "serde", "contest",
        "A b", "", "con", "aux",
    ] {
        let before = sandbox.list("crates");
        let refusal = sandbox.run(&["new", name]).exits(2).says_on_stderr("try `").err;
        assert_eq!(sandbox.list("crates"), before);
        sandbox.run(&["new", refusal.rsplit('`').nth(1).unwrap()]).exits(0);
    }
}

#[test]
fn some_commands_need_no_workspace() {
    let sandbox = Sandbox::new();
    let outside =
        |args: &[&str]| Run::of(sandbox.command(args).current_dir(sandbox.temp_dir()), "");
    outside(&["--version"]).exits(0).says(concat!("gavel ", env!("CARGO_PKG_VERSION")));
    outside(&["completions", "bash"]).exits(0).says("test-all");
    outside(&["test-all"]).exits(2).says_on_stderr("is not in a Gavel workspace");
}

#[test]
fn what_a_judge_only_warns_of_is_no_compile_error() {
    let sandbox = Sandbox::new();
    sandbox.problem("hasty", "");
    let source = "unsafe fn first(all: &[u8]) -> u8 { *all.get_unchecked(0) }
        pub fn solve(r: impl std::io::BufRead, mut w: impl std::io::Write) -> std::io::Result<()> {
            writeln!(w, \"{}\", unsafe { first(&[7]) });
            Ok(())
        }";
    sandbox.write("crates/hasty/src/lib.rs", source);
    sandbox.case("hasty", "a", "", "7");
    sandbox.judge("hasty").has("a", "AC", "");
}

#[test]
fn a_rename_is_whole_or_absent() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "sum"]).exits(0);
    sandbox.run(&["add-stress", "sum", "--no-brute"]).exits(0);
    sandbox.case("sum", "a", "2 3 4", "7");
    sandbox.library("user", "sum = { path = '../sum' }", &[("lib.rs", "")]);
    let before = sandbox.snapshot();
    for new in ["kit", "Bad Name", "fine"] {
        sandbox.run(&["rename", "sum", new]).exits(2);
        assert_eq!(sandbox.snapshot(), before);
    }
    std::fs::remove_dir_all(sandbox.path("crates/user")).unwrap();
    sandbox.run(&["rename", "sum", "add-up"]).exits(0);
    assert_eq!(sandbox.list("cases"), ["add-up"]);
    sandbox.run(&["test", "add-up"]).exits(0);
    sandbox.run(&["stress", "add-up", "--runs", "30"]).exits(0);
    sandbox.run(&["test-all", "--skip-unstarted"]).says("1 unstarted");
    sandbox.cargo(&["check", "--locked", "--all-targets", "-p", "add-up"]).exits(0);
}
