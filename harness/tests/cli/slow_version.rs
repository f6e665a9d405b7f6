//! A solution that was too slow, as the reference of a faster one.

use crate::sandbox::Sandbox;

/// The task: print the sum of the numbers from 1 to `n`.
fn printing(expression: &str) -> String {
    format!(
        "let n: u64 = contest::Scanner::new(reader).read()?; writeln!(writer, \"{{}}\", {expression})?;"
    )
}

const SLOW: &str = "(1..=n).map(std::hint::black_box).sum::<u64>()";
const FAST: &str = "n * (n + 1) / 2";
const WRONG_IF_ODD: &str = "n / 2 * (n + 1)";
const ADOPT: [&str; 3] = ["add-stress", "p", "--slow"];

fn with(expression: &str) -> Sandbox {
    let sandbox = Sandbox::with(&printing(expression), "4\n", "10\n");
    sandbox.settings("p", "time-limit = '200ms'\ninput-format = 'n:4e9'");
    sandbox
}

#[test]
fn a_difference_blames_neither_solution_and_stores_no_answer() {
    let sandbox = with(SLOW);
    let slow_source = sandbox.read("crates/p/src/lib.rs");
    sandbox.run(&ADOPT).exits(2).says_on_stderr("no slow version of p is kept");
    sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("`gavel add-stress p --slow`");
    sandbox.solve("p", &printing(WRONG_IF_ODD));
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("`gavel add-stress p --slow`");
    // A brute force that was never written does not count.
    sandbox.run(&["add-stress", "p"]).exits(0);
    sandbox.run(&ADOPT).exits(0).says("the earlier version");
    assert_eq!(sandbox.read("crates/p/solutions/slow.rs"), slow_source);
    assert!(sandbox.read("cases/p/problem.toml").contains("[expect]\nslow = \"TLE\""));
    sandbox.run(&ADOPT).exits(2).says_on_stderr("has a slow solution already");

    for command in ["stress", "submit"] {
        let run = sandbox.run(&[command, "p"]).exits(1).omits("WA").omits("expected");
        assert!((run.out + &run.err).contains("DIFFERENCE p / differs-1"));
    }
    assert!(!sandbox.path("cases/p/differs-1.out").exists());
    sandbox.run(&["list", "p"]).says("DIFF");
    sandbox.solve("p", &printing(FAST));
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("match `slow`");
    sandbox.run(&["test", "p", "--all-solutions"]).exits(0);

    // A real brute force comes first.
    sandbox.edit("crates/p/kit/stress.rs", "Err(\"it is not written yet\".into())", "Ok(())");
    sandbox.run(&["stress", "p"]).exits(1).says("WA p / stress-1").omits("slow");
}

#[test]
fn the_first_slow_version_is_taken_unless_a_case_shows_it_wrong() {
    let versions = [format!("{SLOW} + n % 2"), format!("0 + {SLOW}"), format!("{SLOW} + 0")];
    for (has_odd_case, taken) in [(false, &versions[0]), (true, &versions[2])] {
        let sandbox = with("0");
        sandbox.write("cases/p/large.in", "4000000000\n");
        sandbox.run(&["test", "p", "--no-second-look"]).exits(1).omits("--slow");
        for version in &versions {
            sandbox.solve("p", &printing(version));
            sandbox.run(&["test", "p", "--no-second-look"]).exits(1).says("this source is kept");
        }
        sandbox.solve("p", &printing(FAST));
        if has_odd_case {
            sandbox.case("p", "odd", "3\n", "6\n");
        }
        sandbox.run(&ADOPT).exits(0);
        assert!(sandbox.read("crates/p/solutions/slow.rs").contains(taken));
    }
}

#[test]
fn a_slow_version_that_fails_a_case_is_not_kept() {
    let sandbox = with(&format!("{SLOW} + 1"));
    sandbox.run(&["stress", "p", "--max"]).exits(1).says("TLE").omits("--slow");
    sandbox.run(&ADOPT).exits(2);
}

#[test]
fn a_slow_version_keeps_its_own_modules() {
    let sandbox = with("");
    let module = |expression: &str| format!("pub fn sum(n: u64) -> u64 {{ {expression} }}");
    let main =
        "mod sums; fn main() { let line = std::io::read_to_string(std::io::stdin()).unwrap();
        println!(\"{}\", sums::sum(line.trim().parse().unwrap())); }";
    sandbox.solve("p", "");
    sandbox.write_all("crates/p/src", &[("main.rs", main), ("sums.rs", &module(SLOW))]);
    sandbox.run(&["stress", "p", "--max"]).exits(1).says("this source is kept");
    sandbox.run(&ADOPT).exits(0).says("the current source");
    sandbox.write("crates/p/src/sums.rs", module(WRONG_IF_ODD));
    sandbox.run(&["stress", "p"]).exits(1).says("DIFFERENCE");
}

#[test]
fn state_that_both_versions_forget_to_clear_is_still_found() {
    let body = "let mut input = contest::Scanner::new(reader); let mut best = 0u32;
        for _ in 0..input.read::<u32>()? { best = best.max(input.read()?); writeln!(writer, \"{best}\")?; }";
    let sandbox = Sandbox::with(body, "2\n1\n2\n", "1\n2\n");
    sandbox.write("crates/p/solutions/naive.rs", sandbox.read("crates/p/src/lib.rs"));
    sandbox.settings("p", "input-format = 't:9; t(x:9)'\n[expect]\nnaive = 'TLE'");
    sandbox
        .run(&["stress", "p"])
        .exits(1)
        .says_on_stderr("`naive` gives the answers")
        .says("one by one");
}
