//! Descriptions, the extreme inputs, and what `submit` does with them.

use crate::sandbox::Sandbox;

const READ: &str = "let mut input = contest::Scanner::new(reader); let n = input.read()?; let a: Vec<i64> = input.vec(n)?;";
const STATEMENT: &str = "## Constraints\n- $1 \\le N \\le 2000$\n- $1 \\le A_i \\le 10^9$\nMORE\n## Input\n> $N$\n> $A_1$ $\\dots$ $A_N$\n## Output\nOUTPUT";
const SUM_IN_C: &str = r#"#include <stdio.h>
int main() { long long sum = 0, a; scanf("%*d"); while (scanf("%lld", &a) == 1) sum += a; printf("%lld", sum); }"#;

fn summing(sum: &str) -> Sandbox {
    Sandbox::with(&format!("{READ} writeln!(writer, \"{{}}\", {sum})?;"), "2\n3 4\n", "7\n")
}

#[test]
fn a_description_that_a_case_does_not_fit_changes_nothing() {
    let sandbox = summing("a.iter().sum::<i64>()");
    let before = sandbox.snapshot();
    sandbox
        .run(&["describe", "p", "n:9; a[n]:3"])
        .exits(2)
        .says_on_stderr("a[2]")
        .says_on_stderr("does not fit");
    sandbox
        .run(&["describe", "p", "n:9; a[m]:9"])
        .exits(2)
        .says_on_stderr("no name before this is `m`");
    sandbox.run(&["describe", "p", "n:1e9; a[n]:9"]).exits(2).says_on_stderr("more than 32");
    assert_eq!(sandbox.snapshot(), before);
    sandbox.run(&["describe", "p", "n:9; a[n]:9"]).exits(0).says("a small input");
    sandbox.feed(&["add-case", "p"], "1\n10\n---\n10\n").exits(0).says_on_stderr("does not fit");
}

#[test]
fn submit_stops_at_an_overflow_a_crash_and_a_slow_loop() {
    let sandbox = summing("a.iter().sum::<i64>()");
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("only its cases ran");
    sandbox.run(&["set", "p", "time-limit=400ms"]).exits(0);
    sandbox.run(&["describe", "p", "n:1e5; a[n]:1e9"]).exits(0);
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("extreme inputs");
    let source = sandbox.read("crates/p/src/lib.rs");
    for (sum, sign) in [
        ("a.iter().fold(0, |sum, &it| sum + it as i32)", "it overflowed at crates/p/src/lib.rs"),
        ("a[1] + a[0] + a[2..].iter().sum::<i64>()", "`smallest`"),
        (
            "(1..=n).map(|end| std::hint::black_box(&a)[..end].iter().fold(0, |sum, it| sum % 97 + it)).max().unwrap()",
            "TLE",
        ),
    ] {
        sandbox.write("crates/p/src/lib.rs", source.replace("a.iter().sum::<i64>()", sum));
        sandbox.run(&["submit", "p"]).exits(1).says_on_stderr(sign);
        sandbox.run(&["submit", "p", "--no-check"]).exits(0);
        for file in sandbox.list("cases/p").iter().filter(|it| it.starts_with("max-")) {
            std::fs::remove_file(sandbox.path("cases/p").join(file)).unwrap();
        }
    }
}

#[test]
fn a_statement_and_an_accepted_program_give_the_failing_input() {
    let sandbox = summing("a.iter().map(|it| it % 1000).sum::<i64>()");
    sandbox.write("accepted.c", SUM_IN_C);
    let stress = ["stress", "p", "--against", "accepted.c", "--seed", "1", "--runs", "500"];
    let describe = |more: &str, output: &str| {
        let statement = STATEMENT.replace("MORE", more).replace("OUTPUT", output);
        sandbox
            .feed(&["describe", "p", "--statement", "-", "--format", "json"], &statement)
            .exits(0)
    };
    let cases = sandbox.list("cases/p").len();

    let partial = describe("- The list is lucky.", "Print it.").json();
    assert_eq!(
        (&partial["complete"], &partial["unread"][0]),
        (&false.into(), &"The list is lucky.".into())
    );
    sandbox.run(&stress).exits(1).says("possible WA p / stress").says("The list is lucky.");
    assert!(sandbox.list("cases/p").len() <= cases + 1, "only problem.toml may be new");

    assert_eq!(describe("", "Print it.").json()["description"], "N:1..2000\nA[N]:1..1e9");
    sandbox.run(&stress).exits(1).says("WA p / stress-1");
    assert_eq!(sandbox.read("cases/p/stress-1.in"), "1\n1000\n");

    describe("", "If there are multiple answers, print any of them.")
        .says_on_stderr("add-checker p");
    sandbox.run(&stress).exits(1).says("several answers");
}
