//! The ways to compare, seen through a solution that prints its input.

use crate::sandbox::{ECHO, Sandbox};

#[test]
fn each_rule_accepts_what_it_says_and_no_more() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    let (tokens, exact, close) = ("compare = 'tokens'", "compare = 'exact'", "tolerance = 1e-6");
    for (settings, output, answer, verdict, said) in [
        ("", "a b  \r\nc\n\n\n", "\u{feff}a b\nc", "AC", ""),
        ("", "a  b\n", "a b\n", "WA", "only spacing differs"),
        ("", "a\n\nb\n", "a\nb\n", "WA", "only spacing differs"),
        ("", " a\n", "a\n", "WA", "only spacing differs"),
        ("", "YES\n", "Yes\n", "WA", "only letter case differs"),
        ("", "1\n", "1\n2\n", "WA", "ends early"),
        ("", "1\n2\n", "1\n", "WA", "should have ended"),
        ("", "", "0\n", "WA", "the output is empty"),
        ("", "\u{feff}1\r\n", "2", "WA", "a byte-order mark and CRLF"),
        ("", "1\x002\x00", "12", "WA", "the input is UTF-16"),
        ("", "12", "1\x002\x00", "ERROR", "the answer file is UTF-16"),
        ("ignore-case = true", "YES\n", "Yes\n", "AC", ""),
        (tokens, " a\n\n b", "a b\n", "AC", ""),
        (tokens, "ab", "a b\n", "WA", "token 1"),
        (exact, "a\n", "a\n", "AC", ""),
        (exact, "a", "a\n", "WA", "only spacing differs"),
        (exact, "a\r\n", "a\n", "WA", "only spacing differs"),
        (close, "x 0.3333333 1000000.5", "x 0.333333 1e6", "AC", ""),
        (
            close,
            "1 0.33334",
            "1 0.33333",
            "WA",
            "token 2: expected `0.33333`, got `0.33334`: absolute error 1.00e-5",
        ),
        (close, "nan", "1.0", "WA", ""),
        (close, "inf", "1e308", "WA", ""),
        (close, "1.0 2.0", "1.0", "WA", "2 tokens for 1"),
        ("tolerance = { absolute = 0.5 }", "1001", "1000", "WA", ""),
        ("tolerance = { relative = 0.01 }", "1001", "1000", "AC", ""),
        ("tolerance = { absolute = 0.5 }", "9007199254740993", "9007199254740992", "WA", ""),
    ] {
        sandbox.settings("echo", settings);
        sandbox.case("echo", "a", output, answer);
        sandbox.judge("echo").has("a", verdict, said);
    }
}

#[test]
fn huge_outputs_get_short_reports_centred_on_the_difference() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    let half = "1 ".repeat(1_000_000);
    let wide = format!("{half}seven {half}");
    sandbox.case("echo", "wide", &wide, format!("{half}eight {half}"));
    let lines = |from: u32| (from..from + 500_000).map(|it| format!("{it}\n")).collect::<String>();
    sandbox.case("echo", "tall", lines(0), lines(1_000_000));
    for (case, shown) in [("wide", "1 1 seven 1 1"), ("tall", "1 - 1000000")] {
        let run = sandbox.run(&["test", "echo", "--case", case]).exits(1).says(shown);
        assert!(run.out.len() < 4000 && run.out.lines().count() < 70, "{}", run.out);
        let kept = run.out.split("is kept in ").nth(1).unwrap().lines().next().unwrap();
        assert!(sandbox.read(kept) == sandbox.read(&format!("cases/echo/{case}.in")));
    }
}

#[test]
fn the_diff_gives_a_sign_only_to_the_lines_that_are_too_many_or_too_few() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    for (output, answer, rows) in [
        ("1\n2\n3\n4\n", "1\n2\n3\n", ["2   2", "3   3", "4 + 4"]),
        ("4\n4\n", "4\n4\n4\n", ["1   4", "2   4", "3 - 4"]),
    ] {
        sandbox.case("echo", "a", output, answer);
        let report = sandbox.run(&["test", "echo", "--no-second-look"]).exits(1).out;
        let diff = report.lines().skip_while(|line| !line.contains("diff (")).skip(1);
        assert_eq!(Vec::from_iter(diff.map(str::trim).take(3)), rows, "{report}");
    }
}
