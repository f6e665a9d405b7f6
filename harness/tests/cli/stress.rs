//! Hunting: what is found, whose fault it is, and what is saved.

use crate::sandbox::Sandbox;

fn game_that_fails(fault: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("crates/a-simple-game");
    sandbox.settings("a-simple-game", "time-limit = '500ms'\nmemory-limit = '32MiB'");
    let mark = "        let answer = if";
    let planted = format!("if piles.len() >= 2 {{ {fault} }}\n{mark}");
    sandbox.edit("crates/a-simple-game/src/lib.rs", mark, &planted);
    sandbox
}

#[test]
fn every_kind_of_failure_shrinks_to_two_piles() {
    let sandbox = game_that_fails("FAULT");
    let source = sandbox.read("crates/a-simple-game/src/lib.rs");
    for (fault, verdict) in [
        ("writeln!(writer, \"Maybe\")?; continue;", "WA"),
        ("panic!()", "RE"),
        ("std::process::abort()", "RE"),
        ("fn dive() -> u64 { std::hint::black_box(dive()) + 1 } dive();", "RE"),
        ("loop { std::hint::black_box(0); }", "TLE"),
        ("loop { std::hint::black_box(vec![1u8; 1 << 20]).leak(); }", "MLE"),
    ] {
        sandbox.write("crates/a-simple-game/src/lib.rs", source.replace("FAULT", fault));
        let hunt = sandbox.run(&["stress", "a-simple-game", "--seed", "7", "--time", "60s"]);
        hunt.exits(1).says(&format!("{verdict} a-simple-game / stress-1")).says("seed: 7");
        assert_eq!(
            sandbox.list("cases/a-simple-game"),
            ["problem.toml", "stress-1.in", "stress-1.out"]
        );
        assert_eq!(sandbox.read("cases/a-simple-game/stress-1.in"), "1\n2\n1 1\n1 1\n");
        assert_eq!(sandbox.read("cases/a-simple-game/stress-1.out"), "Yes\n");
    }
    sandbox.run(&["test-all"]).exits(1);
}

#[test]
fn a_seed_finds_the_same_case_with_any_number_of_jobs() {
    let sandbox = game_that_fails("assert!(piles[0].stones != 13 || piles[1].max_take != 17);");
    let found = ["1", "2", "5"].map(|jobs| {
        let hunt = sandbox.run(&[
            "stress",
            "a-simple-game",
            "--seed",
            "3",
            "--runs",
            "999999",
            "-j",
            jobs,
        ]);
        hunt.exits(1).out.lines().next().unwrap().to_owned()
    });
    assert!(
        found[0].starts_with("case ") && found.iter().all(|line| *line == found[0]),
        "{found:?}"
    );
    assert_eq!(sandbox.read("cases/a-simple-game/stress-1.in"), "1\n2\n13 1\n1 17\n");
}

#[test]
fn state_left_in_a_static_is_no_failure() {
    let sandbox = game_that_fails(
        "use std::sync::atomic::*; static SEEN: AtomicU32 = AtomicU32::new(0);
        assert!(SEEN.fetch_add(1, Ordering::Relaxed) < 3);",
    );
    sandbox
        .run(&["stress", "a-simple-game", "--seed", "1", "--runs", "300"])
        .exits(0)
        .says("300 cases");
    assert_eq!(sandbox.list("cases/a-simple-game"), ["problem.toml"]);
}

#[test]
fn the_scaffold_works_and_its_faults_are_named_as_its_own() {
    let sandbox = Sandbox::new();
    let (hunt, kit) =
        (["stress", "sum", "--seed", "1", "--runs", "2000"], "crates/sum/kit/stress.rs");
    sandbox.run(&["new", "sum"]).exits(0);
    sandbox.run(&hunt).exits(2).says_on_stderr("add-stress");
    sandbox.run(&["add-stress", "sum"]).exits(0);
    sandbox.run(&hunt).exits(2).says("ERROR sum").says("brute force").says("not written yet");
    sandbox.edit(kit, "generate, brute)", "generate)");
    sandbox.run(&hunt).exits(0).says_on_stderr("only for crashes");

    sandbox.run(&["stress", "sum", "--max", "--seed", "1"]).exits(0).says("within 2s");
    assert_eq!(sandbox.read("cases/sum/max-1.in").split_whitespace().count(), 200_001);

    sandbox.edit(
        kit,
        "writeln!(out, \"{n}\")?;",
        "assert!(n < 8, \"too long\"); writeln!(out, \"{n}\")?;",
    );
    sandbox.run(&hunt).exits(2).says("the generator ").says("too long");
}

#[test]
fn a_checker_can_stand_in_for_the_brute_force() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "sum"]).exits(0);
    sandbox.run(&["add-stress", "sum", "--no-brute"]).exits(0);
    sandbox.run(&["add-checker", "sum"]).exits(0);
    sandbox.write(
        "crates/sum/kit/checker.rs",
        "fn main() { kit::checker(|_, output, _| { kit::require!(output.read::<i64>()? < 1000, \"large\"); Ok(()) }) }",
    );
    sandbox
        .run(&["stress", "sum", "--seed", "1", "--runs", "9999"])
        .exits(1)
        .says("checker: large");
    assert_eq!(sandbox.read("cases/sum/stress-1.in"), "1\n1000\n");
}

#[test]
fn a_plain_main_is_what_runs() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "p"]).exits(0);
    let main = "fn main() { assert!(contest::Scanner::new(std::io::stdin().lock()).read::<u8>().unwrap() < 6) }";
    sandbox.write("crates/p/src/main.rs", main);
    sandbox.run(&["add-stress", "p", "--no-brute"]).exits(0);
    sandbox.run(&["stress", "p", "--seed", "1", "--runs", "5000"]).exits(1).says("RE p / stress-1");
    assert!(sandbox.read("cases/p/stress-1.in").starts_with("6\n"));
}

#[test]
fn a_helper_that_uses_the_standard_streams_is_named_and_saves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "p"]).exits(0);
    sandbox.run(&["add-stress", "p"]).exits(0);
    let (kit, unwritten) = ("crates/p/kit/stress.rs", "Err(\"it is not written yet\".into())");
    let source = sandbox.read(kit);
    for (brute, cause) in [
        ("println!(\"1\"); Ok(())", "brute force printed to stdout"),
        ("std::io::stdin().read_line(&mut String::new())?; Ok(())", "brute force read stdin"),
    ] {
        sandbox.write(kit, source.replace(unwritten, brute));
        sandbox.run(&["stress", "p", "--runs", "50"]).exits(2).says(cause);
        sandbox.feed(&["add-case", "p", "--brute"], "1 1").exits(2).says_on_stderr(cause);
    }
    sandbox.write(kit, source.replace("writeln!(out, \"{n}\")?", "println!(\"{n}\")"));
    sandbox.run(&["stress", "p", "--runs", "50"]).exits(2).says("generator printed to stdout");
    assert_eq!(sandbox.list("cases/p"), ["problem.toml"]);

    sandbox.write(kit, source);
    sandbox.run(&["add-checker", "p"]).exits(0);
    sandbox.run(&["stress", "p", "--max"]).exits(0);
    sandbox.judge("p").has("max-1", "UNCHECKED", "");
}

#[test]
fn other_languages_serve_as_reference_and_generator() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "p"]).exits(0);
    let reference = "#include <iostream>\nint main() { long long n, x, s = 0; std::cin >> n; while (std::cin >> x) s += x; std::cout << s; }";
    sandbox.write("crates/p/solutions/friend.cpp", reference);
    sandbox.write("gen.py", "import sys\nn = 9 - int(sys.argv[1]) % 9\nprint(n, *range(n))");
    let outside = [
        "stress",
        "p",
        "--against",
        "friend",
        "--generator",
        "gen.py",
        "--seed",
        "0",
        "--runs",
        "9",
    ];
    sandbox.run(&outside).exits(0).says("only 9 cases");
    sandbox.edit("crates/p/src/lib.rs", "values.iter()", "values.iter().take(3)");
    sandbox.run(&outside).exits(1).says_on_stderr("not shrunk");
    assert_eq!(sandbox.read("cases/p/stress-1.in").trim(), "4 0 1 2 3");
    sandbox.run(&["add-stress", "p", "--no-brute"]).exits(0);
    sandbox.run(&["stress", "p", "--against", "friend", "--seed", "1", "--runs", "999"]).exits(1);
    assert_eq!(sandbox.read("cases/p/stress-2.in"), "4\n0 0 0 1\n");
}

#[test]
fn inputs_with_a_rare_answer_are_varied() {
    let sandbox = Sandbox::new();
    let count = "let a: Vec<u32> = contest::Scanner::new(reader).vec(12)?; let ones = a.iter().take_while(|&&it| it == 1).count();";
    // One input in 4^11 has eleven ones in a row.
    sandbox.problem("p", &format!("{count} assert!(ones < 11); writeln!(writer, \"{{ones}}\")?;"));
    sandbox.run(&["add-stress", "p", "--no-brute"]).exits(0);
    let kit = "fn generate(rng: &mut kit::Rng, out: impl std::io::Write) -> kit::Result<()> {
        Ok(kit::write_line(out, rng.vec(12, |rng| rng.index(4)))?) }
        kit::stress!(main, generate);";
    sandbox.write("crates/p/kit/stress.rs", kit);
    sandbox.run(&["stress", "p", "--seed", "1", "--runs", "20000"]).exits(1).says("ones < 11");
}

#[test]
fn a_stress_test_says_when_nearly_all_answers_were_the_same() {
    let sandbox = Sandbox::new();
    sandbox.problem("p", "writeln!(writer, \"No\")?;");
    sandbox.run(&["describe", "p", "a:20 b:20"]).exits(0);
    sandbox.write("no.c", "#include <stdio.h>\nint main() { puts(\"No\"); }");
    let hunt = sandbox.run(&["stress", "p", "--against", "no.c", "--seed", "1", "--runs", "200"]);
    hunt.exits(0)
        .says("different inputs")
        .says_on_stderr("100% of the inputs had the same answer, `No`");
}
