//! What an archive kept out of git stays out.

use crate::layouts::package;
use crate::sandbox::Sandbox;
use std::process::Command;

fn git(sandbox: &Sandbox, dir: &str, args: &[&str]) -> String {
    let output = Command::new("git").current_dir(sandbox.path(dir)).args(args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The files that `git add .` would take from the problems, and that have the word.
fn published(sandbox: &Sandbox, word: &str) -> Vec<String> {
    git(sandbox, ".", &["init", "-q", "../listing"]);
    let args =
        ["--git-dir=../listing/.git", "ls-files", "-o", "--exclude-standard", "cases", "crates"];
    let listed = git(sandbox, ".", &args);
    let is_library =
        |file: &&str| file.starts_with("crates/kit/") || file.starts_with("crates/contest/");
    listed
        .lines()
        .filter(|file| !is_library(file) && sandbox.read(file).contains(word))
        .map(String::from)
        .collect()
}

fn archive(sandbox: &Sandbox) {
    let day = |number: u8| format!("fn main() {{ println!(\"{number}\") }}");
    let files = [
        ("Cargo.toml", &*package("aoc", "")),
        (".gitignore", "/inputs\n/embedded.txt\n/src/bin/05.rs\n/testcases\n"),
        ("src/bin/01.rs", &day(1)),
        ("inputs/01.txt", "hidden"),
        ("examples/01_9.in", "shown"),
        ("examples/01_9.out", "1"),
        ("src/bin/02.rs", r#"fn main() { print!("{}", include_str!("../../embedded.txt")) }"#),
        ("embedded.txt", "hidden"),
        ("src/bin/03.rs", &day(3)),
        ("testcases/03.yml", "type: Batch\ncases:\n  - in: hidden\n    out: hidden\n"),
        ("src/bin/05.rs", "fn main() { println!(\"hidden\") }"),
    ];
    sandbox.write_all("../old", &files);
}

#[test]
fn ignored_inputs_suites_and_sources_stay_ignored_with_or_without_a_repository() {
    for is_repository in [true, false] {
        let sandbox = Sandbox::new();
        archive(&sandbox);
        if is_repository {
            git(&sandbox, "../old", &["init", "-q"]);
        }
        sandbox.run(&["import", "../old"]).exits(0).says_on_stderr("git ignores their copies");
        assert_eq!(sandbox.read("cases/aoc-01/01.in"), "hidden");
        sandbox.write("../old/inputs/01_2.txt", "hidden too");
        sandbox.run(&["import", "../old"]).exits(0).says("gained 1 case");
        sandbox.run(&["accept", "aoc-01"]).exits(0);
        assert_eq!(published(&sandbox, "hidden"), [""; 0]);
        assert_eq!(published(&sandbox, "shown").len(), 1);
        assert!(!published(&sandbox, "1").contains(&"cases/aoc-01/01.out".to_owned()));
    }
}

#[test]
fn git_decides_what_is_private() {
    let sandbox = Sandbox::new();
    let files = [
        (".gitignore", "/tests/*.in"),
        (".gitattributes", "encrypted.in filter=git-crypt"),
        ("tests/ignored.in", "hidden"),
        ("tests/added anyway.in", "shown"),
        ("tests/more/encrypted.in", "hidden 2"),
        ("tests/submodule/1.in", "hidden 3"),
    ];
    sandbox.write_all("../old", &files);
    for dir in ["../old", "../old/tests/submodule"] {
        git(&sandbox, dir, &["init", "-q"]);
    }
    git(&sandbox, "../old", &["add", "-f", "tests/added anyway.in"]);
    sandbox.run(&["import", "../old/tests", "--name", "p"]).exits(0).says("4 cases");
    assert_eq!(published(&sandbox, "hidden"), [""; 0]);
    assert_eq!(published(&sandbox, "shown").len(), 1);

    sandbox.write("../old/.git/index", "damaged");
    sandbox.run(&["import", "../old/tests"]).exits(2).says_on_stderr("git cannot tell");
}
