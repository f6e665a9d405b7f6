//! The search among the extreme inputs, and what `AC+` promises.

use crate::sandbox::Sandbox;

const READ: &str = "let mut input = contest::Scanner::new(reader); let n: usize = input.read()?; let a: Vec<i32> = input.vec(n)?;";
const HANG: &str = "loop { std::hint::black_box(0); }";

/// It prints `n`, after `rest`.
fn described(description: &str, rest: &str) -> Sandbox {
    let sandbox =
        Sandbox::with(&format!("{READ}\n{rest}\nwriteln!(writer, \"{{n}}\")?;"), "2\n1 2\n", "2\n");
    sandbox.run(&["set", "p", "time-limit=500ms"]).exits(0);
    sandbox.run(&["describe", "p", description]).exits(0);
    sandbox
}

fn mark(sandbox: &Sandbox) -> String {
    let listed = sandbox.run(&["list", "p"]).exits(0).out;
    listed.split_whitespace().find(|word| word.starts_with("AC")).unwrap_or("none").into()
}

#[test]
fn a_cost_that_grows_on_small_inputs_is_followed_to_full_size() {
    let body = "let mut input = contest::Scanner::new(reader); let [s, t]: [String; 2] = [input.read()?, input.read()?];
        for _ in 0..(s.len() - t.len()) * t.len() { std::hint::black_box(0); }";
    let sandbox = Sandbox::with(body, "01\n1\n", "");
    sandbox.run(&["set", "p", "time-limit=500ms"]).exits(0);
    sandbox.run(&["describe", "p", "s:[01]{1..2e5}; t:[01]{1..len(s)}"]).exits(0);
    sandbox.run(&["stress", "p", "--max"]).exits(1).says("TLE p / max-search-");
    sandbox.run(&["test", "p"]).exits(1).says("TLE p / max-search-").omits("does not fit");
}

#[test]
fn the_mark_needs_every_size_at_its_bound() {
    let sandbox = described("n:50; a[n]:99", "");
    sandbox.run(&["stress", "p", "--max"]).exits(0).says("reached: n = 50 of 50");
    sandbox.run(&["submit", "p"]).exits(0);
    assert_eq!(mark(&sandbox), "AC+*");
    // There are 25 primes below 100.
    sandbox.case("p", "a", "2\n2 3\n", "2\n");
    sandbox.run(&["describe", "p", "n:50; a[n]:99 prime distinct"]).exits(0);
    sandbox
        .run(&["submit", "p"])
        .exits(0)
        .says_on_stderr("warning: no input reached the bound: `n` only 25 of 50");
    assert_eq!(mark(&sandbox), "AC*");
}

#[test]
fn an_overflow_is_found_in_a_thread_and_after_it_was_saved() {
    let sum = "_ = std::thread::spawn(move || a.iter().fold(0, |sum, it| sum + it)).join();";
    let sandbox = described("n:50; a[n]:1e9", sum);
    sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("it overflowed at crates/p/src/lib.rs:5");
    sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("already saved");
}

#[test]
fn a_search_for_overflows_that_did_not_finish_withholds_the_mark() {
    let wrap = "std::hint::black_box(n + std::hint::black_box(!0));";
    let slow_when_checked = format!(
        "if n == 50 && a[0] == 1 && std::env::var_os(\"GAVEL_TRACE\").is_some() {{ {HANG} }}"
    );
    for (rest, gap) in [(wrap, "hides any later overflow"), (&slow_when_checked, "did not finish")]
    {
        let sandbox = described("n:50; a[n]:99", rest);
        sandbox.run(&["submit", "p"]).exits(0).says_on_stderr(gap);
        assert_eq!(mark(&sandbox), "AC*");
    }
}

#[test]
fn a_panic_names_the_line_of_the_solution() {
    let sandbox = described("n:50; a[n]:99", "assert!(n < 50);");
    // The second time, the input is one of its cases.
    for _ in 0..2 {
        sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("panicked at crates/p/src/lib.rs:5");
    }
}

#[test]
fn a_generator_hides_no_description_and_must_fit_it() {
    let sandbox = described("n:50; a[n]:99", "assert!(n < 50);");
    sandbox.run(&["add-stress", "p", "--no-brute"]).exits(0);
    let hunt = ["stress", "p", "--seed", "1", "--runs", "20"];
    sandbox.run(&hunt).exits(0).says_on_stderr("the description makes the inputs");
    sandbox.edit("crates/p/kit/stress.rs", "-1_000_000_000..=1_000_000_000", "1..=9");
    sandbox.edit("crates/p/kit/stress.rs", "200_000", "8");
    sandbox.run(&hunt).exits(0).omits("does not fit");
    sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("RE p / max-");

    sandbox.write("gen.py", "import sys\nprint(1)\nprint(sys.argv[2])");
    sandbox
        .run(&["stress", "p", "--generator", "gen.py 100"])
        .exits(2)
        .says("above its upper bound of 99");
    let same = sandbox.run(&["stress", "p", "--generator", "gen.py 99", "--runs", "5"]);
    same.exits(0).says("1 different input").says_on_stderr("from its seed");
}

#[test]
fn a_generator_alone_earns_no_mark() {
    let sandbox = Sandbox::with("", "1", "");
    sandbox.run(&["add-stress", "p", "--no-brute"]).exits(0);
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("bounds of its sizes are not known");
    assert_eq!(mark(&sandbox), "AC*");
}

#[test]
fn a_generated_case_gives_way_to_a_corrected_description() {
    let sandbox = described("n:50; a[n]:99", "assert!(n > 1);");
    let by_command = || sandbox.run(&["describe", "p", "n:2..50; a[n]:99"]);
    let by_hand = || {
        sandbox.edit("cases/p/problem.toml", "n:50", "n:2..50");
        sandbox.run(&["test", "p"])
    };
    for correct in [&by_command as &dyn Fn() -> _, &by_hand] {
        sandbox.run(&["describe", "p", "n:50; a[n]:99"]).exits(0);
        sandbox.run(&["stress", "p", "--max"]).exits(1).says("saved cases/p/max-smallest.in");
        correct().exits(0).says_on_stderr("`max-smallest` does not fit");
        sandbox.run(&["test-all"]).exits(0);
    }
    sandbox.write("cases/p/stress-1.in", "1\n1\n");
    sandbox.edit("cases/p/problem.toml", "n:2..50", "n:3..50");
    sandbox.run(&["test", "p"]).exits(1).says("RE p / stress-1");
    assert_eq!(
        sandbox.list("cases/p/.aside"),
        [".gitignore", "max-smallest-2.in", "max-smallest.in"]
    );
    sandbox
        .run(&["describe", "p", "n:3..50; a[n]:99"])
        .exits(2)
        .says_on_stderr("the case `a` does not fit");
}

#[test]
fn a_possible_failure_takes_three_lines_and_ends_nothing() {
    let rest = format!("assert!(n > 1); if n == 5000 {{ {HANG} }}");
    let sandbox = described("n:5000; a[n]:99\nunread: Two values differ.", &rest);
    let before = sandbox.snapshot();
    let said = sandbox.run(&["stress", "p", "--max"]).exits(1).out;
    let possible = Vec::from_iter(said.lines().skip_while(|line| !line.starts_with("possible")));
    assert!(
        possible.len() == 6 && possible[3].starts_with("possible TLE p / max-random"),
        "{said}"
    );
    let report = sandbox.read(possible[2].rsplit(' ').next().unwrap());
    assert!(report.contains("n > 1") && report.contains("add-case p --input"), "{report}");
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("possible TLE");
    assert!(mark(&sandbox) == "AC*" && sandbox.snapshot() == before);
}
