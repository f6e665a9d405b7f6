//! What a package expects of its solutions, and importing one into a problem that exists.

use crate::sandbox::{ECHO, Sandbox};

const RIGHT: &str = "print(input())";
const CASES: [(&str, &str); 6] = [
    ("data/sample/1.in", "1"),
    ("data/sample/1.ans", "1"),
    ("data/secret/small.in", "2"),
    ("data/secret/small.ans", "2"),
    ("data/secret/large.in", "3"),
    ("data/secret/large.ans", "3"),
];

#[test]
fn each_solution_is_held_to_all_rules_of_its_package() {
    let sandbox = Sandbox::new();
    let rules = "time_limit_exceeded: {permitted: [AC, WA, TLE]}\n\
        wrong_answer/*: {sample: {permitted: [AC]}, message: differs}";
    let files = [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Echo"),
        ("include/python3/given.py", "def echo(): print(input())"),
        ("submissions/submissions.yaml", rules),
        ("submissions/accepted/uses.py", "import given\ngiven.echo()"),
        ("submissions/accepted/Other.java", ""),
        ("submissions/time_limit_exceeded/never-slow.py", "print(0)"),
        ("submissions/wrong_answer/on-sample.py", "print(0)"),
        ("submissions/wrong_answer/on-secret.py", "print(1)"),
        ("submissions/partially_accepted/all.py", RIGHT),
        ("submissions/partially_accepted/none.py", "print(1)"),
        ("submissions/partially_accepted/some.py", "print(2)"),
        ("submissions/mixed/either.py", "# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\nprint(2)"),
    ];
    sandbox.write_all("../pack", &[&CASES[..], &files].concat());
    sandbox
        .run(&["import", "../pack"])
        .exits(0)
        .says_on_stderr("wrong_answer/*: message")
        .says_on_stderr("Python 3: submissions/accepted/Other.java");
    let report =
        sandbox.run(&["test", "pack", "--all-solutions", "--format", "json"]).exits(1).json();
    let solutions = report["problems"][0]["solutions"].as_array().unwrap().iter();
    let expected: Vec<_> =
        solutions.filter(|it| it["as_expected"] == true).map(|it| &it["name"]).collect();
    assert_eq!(expected, ["either", "on-secret", "some", "uses"]);
    let human = sandbox.run(&["test", "pack", "--all-solutions"]);
    human
        .says("expected TLE: the cases are too weak")
        .says("but expected AC in sample")
        .says("expected AC in secret at least once");

    sandbox.settings("pack", "expect.all = { cases = 'secrets', permitted = 'AC' }");
    sandbox.run(&["test", "pack", "--all-solutions"]).exits(2).says("matches no case");
}

#[test]
fn a_problem_that_exists_learns_all_that_a_fresh_import_would_say() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.write_all("../pack", &CASES);
    sandbox.write("../pack/problem.yaml", "name: Echo\nvalidation: custom");
    sandbox.write("../pack/output_validators/v/V.java", "");
    sandbox.write("../pack/submissions/wrong_answer/bad.py", "print(0)");
    sandbox.run(&["import", "../pack", "--name", "p"]).exits(0).says_on_stderr("`undecided`");
    sandbox.run(&["test", "p"]).exits(2).says("V.java");
    assert!(sandbox.read("cases/p/problem.toml").contains("bad = \"WA\""));

    std::fs::remove_file(sandbox.path("../pack/output_validators/v/V.java")).unwrap();
    sandbox.write("../pack/output_validators/v/v.py", "exit(42)");
    sandbox.run(&["import", "../pack", "--name", "q"]).exits(0);
    sandbox.write("../pack/output_validators/v/v.py", "exit(43)");
    std::fs::rename(sandbox.path("../pack"), sandbox.path("../pack (1)")).unwrap();
    sandbox
        .run(&["import", "../pack (1)"])
        .exits(0)
        .says("q exists already")
        .says_on_stderr("delete cases/q/checker/v.py");
}
