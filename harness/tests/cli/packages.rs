//! Packages are judged as their authors declare, or not at all.

use crate::import_folders::polygon;
use crate::sandbox::Sandbox;

const CASE: [(&str, &str); 2] = [("data/secret/1.in", "1\n"), ("data/secret/1.ans", "1\n")];

fn kattis(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_all("pack", &[&CASE, files].concat());
    sandbox
}

#[test]
fn every_pass_is_judged_and_submissions_keep_their_verdicts() {
    let validator = "import sys\nasked, said = open(sys.argv[1]).read(), sys.stdin.read()
if said.split() != asked.split(): sys.exit(43)
if int(asked) < {{last}}: open(sys.argv[3] + 'nextpass.in', 'w').write('2')
sys.exit(42)";
    let sandbox = kattis(&[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: multi-pass\nconstants: {last: 2}"),
        ("output_validator/check.py", validator),
        ("submissions/accepted/main.py", "print(input())"),
        ("submissions/wrong_answer/main.py", "print(1)"),
        ("submissions/run_time_error/greedy.py", "raise MemoryError"),
        ("submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 1"),
        ("submissions/accepted/Other.java", ""),
    ]);
    sandbox.run(&["import", "pack"]).exits(0).says_on_stderr("Other.java").says_on_stderr("old.py");
    let settings = sandbox.read("cases/pack/problem.toml");
    assert!(
        settings.contains("greedy = [\"RE\", \"MLE\", \"OLE\"]") && settings.contains("\"60s\""),
        "{settings}"
    );
    sandbox
        .run(&["test", "pack", "--all-solutions"])
        .exits(0)
        .says("3 solutions, each as expected");
    sandbox.run(&["test", "pack", "--solution", "main-wrong-answer"]).exits(1).says("pass 2:");
}

#[test]
#[cfg(unix)]
fn a_validators_own_scripts_build_and_run_it() {
    let sandbox = kattis(&[
        ("problem.yaml", "validation: custom"),
        ("data/testdata.yaml", "output_validator_flags: {name: v, flags: '43'}"),
        ("output_validators/v/build", "#!/bin/sh\ncc -o \"made\" v.c"),
        ("output_validators/v/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/made\" \"$4\""),
        (
            "output_validators/v/v.c",
            "#include <stdlib.h>\nint main(int n, char **words) { return atoi(words[1]); }",
        ),
        ("output_validators/v/decoy.py", "exit(42)"),
    ]);
    sandbox.write("pack/data/secret/1.in", "1 1");
    sandbox.run(&["import", "pack"]).exits(0);
    sandbox.judge("pack").has("secret/1", "WA", "checker");
}

#[test]
fn what_could_hide_a_failure_holds_the_problem_back() {
    let sandbox =
        kattis(&[("output_validators/a.py", "exit(42)"), ("output_validators/b.py", "exit(43)")]);
    sandbox.write("pack/data/secret/1.in", "1 1");
    for (name, yaml, cause) in [
        ("two", "validation: custom", "b.py would reject"),
        ("flag", "validator_flags: strict", "`strict` is unknown"),
        (
            "spaces",
            "validator_flags: space_change_sensitive float_tolerance 1e-6",
            "space_change_sensitive",
        ),
    ] {
        sandbox.write("pack/problem.yaml", yaml);
        sandbox.run(&["import", "pack", "--name", name]).exits(0).says_on_stderr(cause);
        sandbox.run(&["test", name]).exits(2).says(cause).says("delete `undecided`");
    }
    sandbox.edit("cases/flag/problem.toml", "undecided =", "# ");
    sandbox.run(&["test", "flag"]).exits(0);
}

#[test]
fn domjudges_limit_wins() {
    let sandbox = kattis(&[("domjudge-problem.ini", "timelimit = '3'\r\n"), (".timelimit", "9")]);
    sandbox.run(&["import", "pack"]).exits(0).says("1 case, 3s");
}

#[test]
fn a_polygon_checker_gets_its_standard_and_never_passes_a_partial_result() {
    let sandbox = Sandbox::new();
    let checker = "#include <cstdio>\n#include <string>\nstatic_assert(__cplusplus == 201703L);
        int main() { fputs(\"partially correct (0) no\", stderr); return 0; }";
    let assets = r#"<checker name="std::lcmp.cpp"><source path="check.cpp" type="cpp.g++17"/></checker>
        <solutions><solution tag="time-limit-exceeded-or-accepted"><source path="solutions/slow.py" type="python.3"/></solution>
        <solution tag="do-not-run"><source path="solutions/never.py" type="python.3"/></solution></solutions>"#;
    let tests = [("tests/01", "1 1"), ("tests/01.a", "1"), ("tests/02", "1 2")];
    sandbox.write_all("pack", &tests);
    sandbox.write_all(
        "pack",
        &[
            ("problem.xml", &polygon(assets)),
            ("check.cpp", checker),
            ("solutions/slow.py", ""),
            ("solutions/never.py", ""),
        ],
    );
    sandbox.run(&["import", "pack"]).exits(0).omits("warning");
    assert_eq!(sandbox.list("crates/add-up/solutions"), ["slow.py"]);
    assert!(sandbox.read("cases/add-up/problem.toml").contains("slow = [\"AC\", \"TLE\"]"));
    sandbox.judge("add-up").has("01", "ERROR", "set score").has("02", "UNCHECKED", "");
}

#[test]
fn library_checkers_solutions_bring_their_headers_and_large_answers_fit() {
    let sandbox = Sandbox::new();
    let info = "[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\nallow_tle = true\n[[solutions]]\nname = 'part.cpp'\nfunction = true\n[[solutions]]\nname = 'slow.cpp'\nexpect = 'TLE'";
    let prints = "#include <cstdio>\n#include \"../params.h\"\nint main() { puts(WORD); }";
    let checker = "#include <cstdio>\nint main(int, char** argv) { return fgetc(fopen(argv[2], \"r\")) != 'y'; }";
    let files = [
        ("info.toml", info),
        ("checker.cpp", checker),
        ("params.h", "#define WORD \"y\""),
        ("in/a.in", ""),
        ("out/a.out", &"y".repeat(33 << 20)),
    ];
    sandbox.write_all("pack", &files);
    sandbox.write_all(
        "pack/sol",
        &[("correct.cpp", prints), ("wa.cpp", "int main() {}"), ("part.cpp", ""), ("slow.cpp", "")],
    );
    sandbox.run(&["import", "pack"]).exits(0);
    assert!(sandbox.read("cases/pack/problem.toml").contains("output-limit = \"66MiB\""));
    let (settings, slow) = (sandbox.read("cases/pack/problem.toml"), "slow = [\"TLE\", \"MLE\"]");
    assert!(settings.contains(slow), "{settings}");
    sandbox.write("cases/pack/problem.toml", settings.replace(slow, ""));
    sandbox.write("crates/pack/solutions/slow.cpp", prints);
    sandbox
        .run(&["test", "pack", "--all-solutions"])
        .exits(0)
        .says("3 solutions, each as expected");
}
