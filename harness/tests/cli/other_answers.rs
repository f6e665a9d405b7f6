//! Problems with several right answers and no checker.

use crate::sandbox::Sandbox;

/// The task: print two factors whose product is `n`.
fn factors(printed: &str) -> String {
    format!("let n: u64 = contest::Scanner::new(reader).read()?; writeln!(writer, {printed})?;")
}

const ONE_AND_N: &str = r#""1 {n}""#;

#[test]
fn an_accepted_output_passes_beside_the_first_answer_and_no_other_does() {
    let sandbox = Sandbox::with(&factors(ONE_AND_N), "6\n", "2 3\n");
    sandbox.case("p", "b", "8\n", "2 4\n");
    sandbox
        .append("cases/p/problem.toml", "[[case]]\nname = 'inline'\ninput = '4'\noutput = '2 2'");
    sandbox
        .run(&["test", "p"])
        .exits(1)
        .says("`gavel accept p --also --case a`")
        .says("add-checker");
    sandbox
        .run(&["accept", "p", "--also", "--case", "a"])
        .exits(0)
        .says("stored cases/p/a.also-1.out:\n  1 6");
    sandbox.judge("p").has("a", "AC", "").has("b", "WA", "");
    sandbox.run(&["accept", "p", "--also"]).exits(0).says("b.also-1.out").says("inline.also-1.out");
    sandbox.run(&["test-all"]).exits(0).says("3 cases (3 AC)");
    sandbox.run(&["accept", "p", "--also"]).exits(0).says("nothing was stored");
    assert_eq!(sandbox.read("cases/p/a.out"), "2 3\n");

    sandbox.write("cases/p/a.also-1.out", "\u{feff}1 6 \r\n");
    sandbox.judge("p").has("a", "AC", "");
    // No remembered pass outlives the answer.
    std::fs::remove_file(sandbox.path("cases/p/b.also-1.out")).unwrap();
    sandbox.judge("p").has("b", "WA", "");
    sandbox.solve("p", &factors(r#""2 {}", n / 2"#));
    sandbox.run(&["test", "p"]).exits(0);
    sandbox.solve("p", &factors(r#""{n} 1""#));
    sandbox.judge("p").has("a", "WA", "expected `2`");
    sandbox.run(&["accept", "p", "--also", "--case", "a"]).exits(0).says("a.also-2.out");

    std::fs::remove_file(sandbox.path("cases/p/a.out")).unwrap();
    sandbox.run(&["test", "p"]).exits(2).says("a.also-1.out is another answer of the case `a`");
}

#[test]
fn only_a_steady_output_that_nothing_else_can_judge_is_stored() {
    let sandbox = Sandbox::with("", "6\n", "2 3\n");
    let refuses = |body: &str, code, words: &str| {
        sandbox.solve("p", body);
        sandbox.run(&["accept", "p", "--also"]).exits(code).says_on_stderr(words);
        assert!(!sandbox.path("cases/p/a.also-1.out").exists());
    };
    refuses("", 2, "printed nothing");
    refuses("writeln!(writer, \"1 6\")?; panic!();", 1, "no answer was stored");
    refuses(&factors(r#""{}", std::process::id()"#), 2, "changes from run to run");
    sandbox.run(&["add-checker", "p"]).exits(0);
    refuses(&factors(ONE_AND_N), 2, "has a checker");
}

#[test]
fn another_answer_of_a_private_case_stays_out_of_git() {
    let sandbox = Sandbox::with(&factors(ONE_AND_N), "6\n", "2 3\n");
    sandbox.feed(&["add-case", "p", "--name", "mine", "--private"], "8\n---\n2 4\n").exits(0);
    sandbox.run(&["accept", "p", "--also"]).exits(0);
    assert_eq!(sandbox.read("cases/p/.gitignore"), "/mine.in\n/mine.out\n/mine.also-1.out\n");
}

#[test]
fn the_extreme_inputs_run_before_the_output_is_accepted() {
    let printed = r#""1\n{n}", n = { assert!(n < 1000); n }"#;
    let sandbox = Sandbox::with(&factors(printed), "6\n", "2 3\n");
    sandbox.run(&["describe", "p", "n:1e9"]).exits(0);
    sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("RE p / max-");
    sandbox.solve("p", &factors(ONE_AND_N));
    sandbox
        .run(&["submit", "p"])
        .exits(1)
        .says_on_stderr("extreme inputs took")
        .says_on_stderr("--also");
    sandbox.run(&["accept", "p", "--also"]).exits(0);
    sandbox.run(&["submit", "p"]).exits(0);

    // Now a brute force may print another answer too.
    sandbox.write("other.rs", crate::sandbox::solution(&factors(r#""{n} 1""#)));
    sandbox
        .run(&["stress", "p", "--against", "other.rs", "--runs", "9"])
        .exits(1)
        .says("possible WA");
}
