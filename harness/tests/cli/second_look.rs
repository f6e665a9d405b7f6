//! A report ends the search for a fault, and says only what was seen.

use crate::sandbox::{ECHO, Sandbox};

/// Echoes each of 200 numbers twice, with `fault` at the 137th.
fn many_tests(fault: &str) -> Sandbox {
    let body = format!(
        "let mut input = contest::Scanner::new(reader);
        for _ in 0..input.read()? {{ let n: u32 = input.read()?; if n == 1137 {{ {fault} }} writeln!(writer, \"{{n}}\\n{{n}}\")?; }}"
    );
    let numbers =
        |times: usize| (1001..=1200).map(|n| format!("{n}\n").repeat(times)).collect::<String>();
    Sandbox::with(&body, &format!("200\n{}", numbers(1)), &numbers(2))
}

#[test]
fn the_failing_test_of_many_is_found_in_the_input() {
    let sandbox = many_tests("writeln!(writer, \"0\\n0\")?; continue;");
    sandbox
        .run(&["test", "p"])
        .exits(1)
        .says("just before the wrong output, line 138")
        .says("138 | 1137");
    let sandbox =
        many_tests("fn inner(all: &[u8]) -> u8 { all[std::hint::black_box(3)] } inner(&[]);");
    let run = sandbox
        .run(&["test", "p"])
        .exits(1)
        .says("input being read, line 138")
        .says("earlier lines");
    run.says("your frames").says("crates/p/src/lib.rs:5").omits("library/");
    sandbox
        .run(&["run", "p", "--case", "a"])
        .exits(101)
        .says_on_stderr("lib.rs:5")
        .says_on_stderr("stack backtrace")
        .says_on_stderr("of CPU time");
}

#[test]
fn no_place_is_claimed_where_none_was_seen() {
    let input = "1\n2\n3\n";
    for body in [
        "let all = std::io::read_to_string(reader)?; for line in all.lines() { writeln!(writer, \"0\")?; }",
        "for line in reader.lines() { writeln!(writer, \"{:?}\", std::time::SystemTime::now())?; }",
    ] {
        Sandbox::with(body, input, input).run(&["test", "p"]).exits(1).omits("input read");
    }
}

#[test]
fn daily_mistakes_are_named() {
    let sandbox = Sandbox::with(ECHO, "53000", "53000");
    sandbox.run(&["test", "p"]).exits(0);
    assert!(!sandbox.list("target/gavel/programs/p").iter().any(|it| it.starts_with("overflow")));
    for (body, said) in [
        (
            "let n: i32 = contest::Scanner::new(reader).read()?;\nwrite!(writer, \"{}\", n * n)?;",
            "5 | write!(writer, \"{}\", n * n)?;",
        ),
        ("writeln!(writer, \"NO\")?; std::process::exit(0);", "skips the flush"),
        ("writeln!(writer, \"1\")?; println!(\"2\");", "changes the order"),
        (
            "#[warn(unused)] { let best = 1; best == 3; }",
            "warning: crates/p/src/lib.rs:4: unused comparison",
        ),
    ] {
        sandbox.solve("p", body);
        (0..2).for_each(|_| _ = sandbox.run(&["test", "p"]).exits(1).says(said));
    }
}

#[test]
fn only_the_first_failure_is_shown_in_full_unless_all_is_asked_for() {
    let sandbox = Sandbox::with(
        &format!("for n in 0..500 {{ eprintln!(\"debug {{n}}\") }} {ECHO}"),
        "1",
        "1",
    );
    let eighteen: String = (0..18).map(|it| format!("line {it}\n")).collect();
    ["b", "c", "d"].iter().for_each(|name| sandbox.case("p", name, &eighteen, "other"));
    let brief =
        sandbox.run(&["test", "p"]).exits(1).says("line 17").omits("debug 250").omits("p / c");
    let kept =
        brief.out.split("the full stderr is kept in ").nth(1).unwrap().lines().next().unwrap();
    assert!(sandbox.read(kept).contains("debug 250"));
    sandbox.run(&["test", "p", "--case", "a", "-v"]).exits(0).says("debug 250");

    sandbox.solve("p", "contest::Scanner::new(reader).read::<u8>()?;");
    sandbox.write("cases/p/a.in", b"\xff\xfe1\0\n\0");
    sandbox.judge("p").has("a", "RE", "UTF-16");
}
