//! Exit code 0 means that all that was asked for was judged, and passed.

use crate::sandbox::{ECHO, Sandbox};

#[derive(Clone, Copy, PartialEq, Debug)]
enum State {
    Right,
    Wrong,
    DoesNotCompile,
    NoCases,
    /// The scaffold, beside a right solution from a package.
    Unstarted,
    /// Right, beside a wrong solution that `[expect]` declares.
    WithDeclaredWrong,
    WithUndeclaredWrong,
}
use State::*;

const ECHO_IN_C: &str = "#include <stdio.h>\nint main() { putchar(getchar()); }";
const STATES: [State; 7] =
    [Right, Wrong, DoesNotCompile, NoCases, Unstarted, WithDeclaredWrong, WithUndeclaredWrong];

fn passes(state: State, all_solutions: bool) -> bool {
    match state {
        Right | WithDeclaredWrong => true,
        Wrong | DoesNotCompile | NoCases => false,
        Unstarted => all_solutions,
        WithUndeclaredWrong => !all_solutions,
    }
}

fn add(sandbox: &Sandbox, name: &str, state: State) {
    sandbox.run(&["new", name]).exits(0);
    match state {
        Unstarted => sandbox.write(&format!("crates/{name}/solutions/jury.c"), ECHO_IN_C),
        Wrong => sandbox.solve(name, ""),
        DoesNotCompile => sandbox.solve(name, "not rust"),
        _ => sandbox.solve(name, ECHO),
    }
    if matches!(state, WithDeclaredWrong | WithUndeclaredWrong) {
        sandbox.write(&format!("crates/{name}/solutions/bad.c"), "int main() {}");
    }
    if state == WithDeclaredWrong {
        sandbox.settings(name, "expect.bad = 'WA'");
    }
    if state != NoCases {
        ["7", "8", "9"].iter().for_each(|value| sandbox.case(name, value, value, value));
    }
}

#[test]
fn over_any_flags_and_states_exit_code_0_means_all_was_judged_and_passed() {
    let sandbox = Sandbox::new();
    let names = ["s0", "s1", "s2", "s3", "s4", "s5", "s6"];
    names.iter().zip(STATES).for_each(|(name, state)| add(&sandbox, name, state));
    let mut seed = 1u64;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let mut outcomes = std::collections::HashSet::new();
    for _ in 0..60 {
        let chosen: Vec<usize> =
            (0..2 + random(2)).map(|_| [0, 4, 4, 5, random(7)][random(5)]).collect();
        let flags = ["--all-solutions", "--fail-fast", "--no-cache", "-j1"]
            .into_iter()
            .filter(|_| random(3) > 0);
        let mut args = vec!["test", "--format", "json", "--no-second-look"];
        args.extend(flags.chain(chosen.iter().map(|&at| names[at])));
        let is_fine =
            chosen.iter().all(|&at| passes(STATES[at], args.contains(&"--all-solutions")));
        let run = sandbox.run(&args);
        assert_eq!(run.code == 0, is_fine, "{args:?}\n{}", run.out);
        let has_skipped = (1..=3).any(|count| run.out.contains(&format!("\"skipped\":{count}")));
        assert!(!is_fine || !has_skipped, "{args:?}\n{}", run.out);
        outcomes.insert(is_fine);
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn a_case_with_no_answer_is_named_among_all_solutions() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.write("cases/p/large.in", "500");
    sandbox.run(&["test", "p", "--all-solutions"]).exits(0).says("1 case with no answer");
}

#[test]
fn a_case_that_is_stopped_only_beside_others_gets_its_verdict_alone() {
    let sandbox = Sandbox::new();
    let first_run = sandbox.path("has-run");
    // The full build never ends the first time, as if a busy core had slowed it down.
    sandbox.problem("p", &format!(
        "if std::io::read_to_string(reader)? == \"slow\" && std::fs::File::create_new({first_run:?}).is_ok() {{ loop {{}} }}"
    ));
    sandbox.settings("p", "time-limit = '200ms'");
    sandbox.case("p", "a", "slow", "");
    sandbox.case("p", "b", "", "");
    sandbox.run(&["test-all", "-j2"]).exits(0);
}

fn with_generator(body: &str, tested: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("p", &format!("let mut n: u32 = contest::Scanner::new(reader).read()?; {body} writeln!(writer, \"{{n}}\")?;"));
    sandbox.run(&["add-stress", "p"]).exits(0);
    sandbox.write("crates/p/kit/stress.rs", format!(
        "use std::io::{{BufRead, Write}};
        fn generate(rng: &mut kit::Rng, mut out: impl Write) -> kit::Result<()> {{ Ok(writeln!(out, \"{{}}\", rng.int(1..=60))?) }}
        fn brute(mut reader: impl BufRead, mut writer: impl Write) -> kit::Result<()> {{ std::io::copy(&mut reader, &mut writer)?; Ok(()) }}
        kit::stress!({tested}, generate, brute);"
    ));
    sandbox
}

#[test]
fn a_hunt_is_ok_only_for_the_program_that_the_judge_gets() {
    let another_function = with_generator("if n == 37 { n = 0 }", "brute");
    let side_effect =
        with_generator("if n == 37 { n = 0; debug_assert!({ n = 37; true }) }", "p::solve");
    for sandbox in [another_function, side_effect] {
        sandbox
            .run(&["stress", "p", "--seed", "1", "--runs", "3000"])
            .exits(1)
            .says("expected `37`");
    }
}

#[test]
fn a_solution_that_is_declared_wrong_is_hunted_and_never_believed() {
    let sandbox = with_generator("", "p::solve");
    sandbox.write("crates/p/solutions/bad.rs", "fn main() { println!(\"1\") }");
    sandbox.settings("p", "expect.bad = 'WA'");
    for typed in ["bad", "crates/p/solutions/bad.rs"] {
        sandbox
            .run(&["stress", "p", "--against", typed])
            .exits(2)
            .says_on_stderr("gives wrong answers");
    }
    sandbox
        .run(&["stress", "p", "--solution", "bad", "--seed", "1"])
        .exits(1)
        .says("--solution bad");
    assert_eq!(sandbox.read("cases/p/stress-1.out"), "2\n");
    sandbox.run(&["test", "p", "--all-solutions"]).exits(0);
}

#[test]
fn limits_and_crashes_hold_in_a_problem_with_very_many_cases() {
    let body =
        "fn deep(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(deep(n - 1)) + 1 } }
        match std::io::read_to_string(reader)?.as_str() {
            \"hoard\" => drop(std::hint::black_box(vec![1u8; 300 << 20])),
            \"deep\" => write!(writer, \"{}\", deep(3_000_000))?,
            _ => panic!(),
        }";
    let sandbox = Sandbox::with(body, "", "");
    sandbox.case("p", "hoard", "hoard", "");
    sandbox.case("p", "deep", "deep", "3000000");
    (0..2000).for_each(|at| sandbox.write(&format!("cases/p/{at}.in"), ""));
    let run = sandbox.run(&["test", "p", "--case", "[ahd]*", "--no-second-look"]).exits(1);
    run.says("3 cases (1 AC, 1 MLE, 1 RE)");
}
