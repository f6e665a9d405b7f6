//! Further solutions, and what is expected of each.

use crate::sandbox::{ECHO, Run, Sandbox, solution};

#[test]
fn each_language_is_held_to_its_expectation() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.case("p", "b", "2", "2");
    let files = [
        ("with-solve.rs", &*solution(ECHO)),
        ("with-main.rs", "fn main() { print!(\"1\") }"),
        ("crash.c", "#include <stdlib.h>\nint main() { int *p = malloc(4); return p != 0; }"),
        ("stream.cpp", "#include <iostream>\nint main() { std::cout << std::cin.rdbuf(); }"),
        ("script.py", "print(input())"),
    ];
    sandbox.write_all("crates/p/solutions", &files);
    sandbox.settings("p", "[expect]\nwith-main = 'WA'\ncrash = ['WA', 'RE']");
    let all = ["test", "p", "--all-solutions"];
    sandbox.run(&all).exits(0).says("6 solutions, each as expected").says("stopped by b");
    let report = sandbox.run(&["test-all", "--all-solutions", "--format", "json"]).json();
    let crash = &report["problems"][0]["solutions"][1];
    assert!(
        crash["name"] == "crash" && crash["verdict"] == "RE" && crash["as_expected"] == true,
        "{report:#}"
    );
    sandbox
        .run(&["test", "p", "--solution", "with-main"])
        .exits(1)
        .says("--solution with-main --case b");
    sandbox.run(&["run", "p", "--solution", "script", "--case", "b"]).exits(0).says("2");
    sandbox.run(&["bundle", "p", "--solution", "with-solve"]).exits(0).says("fn main");
    Run::of(sandbox.command(&all).env("CXX", "no-such-compiler"), "")
        .exits(2)
        .says("ERROR stream")
        .says("CXX names no compiler");

    for (expectation, code, said) in
        [("script = 'WA'", 1, "too weak"), ("script = 'AC'\ngone = 'WA'", 2, "`gone`")]
    {
        sandbox.settings("p", &format!("[expect]\nwith-main = 'WA'\ncrash = 'RE'\n{expectation}"));
        sandbox.run(&all).exits(code).says(said);
    }
    sandbox.write("crates/p/solutions/broken.rs", "not rust");
    sandbox.run(&["test", "p"]).exits(0);
}

#[test]
fn a_missing_atcoder_library_is_named_with_its_cure() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.write(
        "crates/p/solutions/acl.cpp",
        "#include <atcoder/own-header>\nint main() { puts(\"1\"); }",
    );
    sandbox.write("ac-library/atcoder/own-header", "#include <cstdio>");
    let test = ["test", "p", "--solution", "acl"];
    sandbox.run(&test).exits(2).says("CPLUS_INCLUDE_PATH");
    Run::of(sandbox.command(&test).env("CPLUS_INCLUDE_PATH", sandbox.path("ac-library")), "")
        .exits(0);
}
