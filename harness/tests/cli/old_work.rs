//! `list`, `accept`, private cases and `new URL`.

use crate::sandbox::{ECHO, Run, Sandbox};
use serde_json::Value;

#[test]
fn a_verdict_is_listed_only_for_the_files_that_got_it() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let verdict = || {
        sandbox.run(&["list", "p", "--format", "json"]).exits(0).json()["problems"][0]["verdict"]
            .clone()
    };
    assert_eq!(verdict(), Value::Null);
    sandbox.run(&["test", "p"]).exits(0);
    assert_eq!(verdict(), "AC");
    sandbox.run(&["list", "--format", "markdown"]).says("| [p](crates/p/src/lib.rs) | AC |");
    for file in ["crates/p/src/lib.rs", "crates/contest/src/lib.rs", "cases/p/problem.toml"] {
        let before = sandbox.read(file);
        sandbox.append(file, "\n\n");
        assert_eq!(verdict(), Value::Null, "{file}");
        sandbox.write(file, before);
        assert_eq!(verdict(), "AC", "{file}");
    }
}

#[test]
fn a_mark_goes_when_any_file_changes_that_the_solution_is_made_from() {
    let body = r#"#[path = "../../../snippets/m.rs"] mod m;
        write!(writer, "{}{}{}", m::N, include_str!("table.txt").trim(), algo::N.trim())?;"#;
    let sandbox = Sandbox::with(body, "", "123");
    sandbox.write_all(
        ".",
        &[("snippets/m.rs", "pub const N: u8 = 1;"), ("crates/p/src/table.txt", "2")],
    );
    sandbox.library(
        "algo",
        "",
        &[("lib.rs", r#"pub const N: &str = include_str!("n.txt");"#), ("n.txt", "3")],
    );
    sandbox.append("Cargo.toml", "[workspace.dependencies]\nalgo = { path = 'crates/algo' }\n");
    sandbox.depend("p", "algo.workspace = true");
    sandbox.write_all("shared-cases/all", &[("b.in", ""), ("b.out", "123")]);
    sandbox.settings("p", "shared-cases = 'all'");
    let listed = |key: &str| {
        sandbox.run(&["list", "p", "--format", "json"]).json()["problems"][0][key].clone()
    };
    let sources = [
        "snippets/m.rs",
        "crates/p/src/table.txt",
        "crates/algo/src/lib.rs",
        "crates/algo/src/n.txt",
    ];
    for (command, key, mark) in
        [("test", "verdict", Value::from("AC")), ("submit", "submitted", true.into())]
    {
        // As over SSH, so that the real clipboard is left alone.
        Run::of(
            sandbox.command(&[command, "p"]).env("SSH_CONNECTION", "1").env_remove("DISPLAY"),
            "",
        )
        .exits(0);
        for file in
            sources.into_iter().chain((command == "test").then_some("shared-cases/all/b.out"))
        {
            let before = sandbox.read(file);
            sandbox.append(file, "\n");
            assert_ne!(listed(key), mark, "{file}");
            sandbox.write(file, before);
            assert_eq!(listed(key), mark, "{file}");
        }
    }
}

#[test]
fn a_mark_goes_when_a_library_changes_that_only_another_library_inherits() {
    let sandbox = Sandbox::with("write!(writer, \"{}\", algo::N)?;", "", "1");
    sandbox.library("base", "", &[("lib.rs", "pub const N: u8 = 1;")]);
    sandbox.library("algo", "base.workspace = true", &[("lib.rs", "pub use base::N;")]);
    sandbox.append("Cargo.toml", "[workspace.dependencies]\nbase = { path = 'crates/base' }\n");
    sandbox.depend("p", "algo = { path = '../algo' }");
    sandbox.run(&["test", "p"]).exits(0);
    sandbox.run(&["list"]).says(" AC ");
    sandbox.edit("crates/base/src/lib.rs", "1", "2");
    sandbox.run(&["list"]).omits(" AC ");
}

#[test]
fn accept_fills_in_answers_and_a_private_case_stays_out_of_git() {
    let sandbox = Sandbox::with(ECHO, "1", "wrong");
    sandbox.feed(&["add-case", "p", "--name", "mine", "--private"], "secret\n").exits(0);
    sandbox.run(&["accept", "p"]).exits(0).says("stored cases/p/mine.out");
    assert_eq!(sandbox.read("cases/p/mine.out"), "secret\n");
    sandbox.run(&["accept", "p"]).exits(0).says("none was replaced");
    sandbox.run(&["test", "p"]).exits(1).says("expected `wrong`");
    #[cfg(unix)]
    sandbox
        .shell("git init -q . && git add cases && git ls-files")
        .says("problem.toml")
        .omits("mine");
}

#[test]
fn a_url_names_a_new_problem() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["new", "https://codeforces.com/contest/4/problem/A"])
        .exits(0)
        .says("crates/cf4a");
    sandbox.run(&["list"]).says("https://codeforces.com/contest/4/problem/A");
}
