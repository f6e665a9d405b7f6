//! An input of several tests, against those tests one by one.

use crate::sandbox::Sandbox;

const DESCRIPTION: &str = "t:100; t(n:1000; a[n]:1000); sum n <= 1000";
/// Its maxima rise, so a maximum that is not cleared passes.
const SAMPLE: &str = "2\n1\n3\n2\n4 5\n";
const MAXIMUM: &str = "best = 0; for _ in 0..n { best = best.max(input.read()?); }";

/// `each` works out `best` for one test.
fn with(each: &str, label: &str, answer: &str) -> Sandbox {
    let sandbox = Sandbox::with("", SAMPLE, answer);
    let main = format!(
        "#![allow(unused)]\nfn main() -> contest::Result<()> {{
        let mut input = contest::Scanner::new(std::io::stdin().lock());
        let mut best = 0u32;
        for test in 1..=input.read::<u32>()? {{
            let n: usize = input.read()?; {each} println!(\"{label}{{best}}\");
        }}
        Ok(()) }}"
    );
    sandbox.write("crates/p/src/main.rs", main);
    sandbox.run(&["describe", "p", DESCRIPTION]).exits(0);
    sandbox
}

fn uncleared(label: &str, answer: &str) -> Sandbox {
    with(&MAXIMUM.replace("best = 0;", ""), label, answer)
}

#[test]
fn state_that_is_not_cleared_stops_submit_until_it_is_mended() {
    for (label, answer) in [("", "3\n5\n"), ("Case #{test}: ", "Case #1: 3\nCase #2: 5\n")] {
        let sandbox = uncleared(label, answer);
        sandbox
            .run(&["stress", "p", "--seed", "1"])
            .exits(1)
            .says("WA p / split-1")
            .says("one by one");
        assert!(
            sandbox.read("cases/p/split-1.in").starts_with("2\n1\n")
                && !sandbox.path("cases/p/split-1.out").exists()
        );
        sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("already saved as case split-1");
        sandbox.edit("crates/p/src/main.rs", "for _ in 0..n", "best = 0; for _ in 0..n");
        sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("no test disturbed another");
    }
}

#[test]
fn a_brute_force_that_is_not_written_yet_hides_nothing() {
    let sandbox = uncleared("", "3\n5\n");
    sandbox.run(&["add-stress", "p"]).exits(0);
    sandbox.run(&["submit", "p"]).exits(1).says_on_stderr("WA p / split-1");
}

#[test]
fn a_test_that_is_not_read_to_its_end_is_found() {
    let sandbox = with(
        "best = 0; for _ in 0..n { best = input.read()?; if best == 1 { break; } }",
        "",
        "3\n5\n",
    );
    sandbox.run(&["stress", "p", "--seed", "1"]).exits(1).says("saved cases/p/s");
}

#[test]
fn with_several_answers_a_difference_is_only_possible() {
    let sandbox = uncleared("", "3\n5\n");
    sandbox.run(&["set", "p", "statement-allows=other-answers"]).exits(0);
    sandbox.run(&["submit", "p"]).exits(0).says_on_stderr("possible WA p / split");
}

#[test]
fn a_random_solution_and_the_rows_of_one_test_are_not_accused() {
    let coin = "if best > 5 { best += std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as u32 % 2; }";
    let random = with(&format!("{MAXIMUM} {coin}"), "", "3\n5\n");
    random.run(&["stress", "p", "--seed", "1", "--runs", "100"]).exits(0);

    let running_sum = with("for _ in 0..n { best += input.read::<u32>()?; }", "", "3\n12\n");
    running_sum.run(&["submit", "p"]).exits(0).omits("possible");
}

#[test]
fn the_failing_test_of_a_sample_is_named_for_a_plain_main() {
    let sandbox = uncleared("", "3\n5\n");
    sandbox.case("p", "2", "3\r\n1\r\n3\r\n1\r\n7\r\n2\r\n1 2\r\n", "3\n7\n2\n");
    sandbox.run(&["test", "p"]).exits(1).says("test 3 of 3 is right alone").says("lines 6 to 7");
    sandbox.edit("crates/p/src/main.rs", "println!", "if best == 7 { best = 0; } println!");
    sandbox.run(&["test", "p"]).exits(1).says("test 2 of 3 fails alone too, lines 4 to 5");
    sandbox.edit("crates/p/src/main.rs", "best = 0; }", "panic!(); }");
    sandbox.run(&["test", "p"]).exits(1).says("test 2 of 3 fails alone too");
}
