//! Scored problems.

use crate::sandbox::{ECHO, Sandbox};
use serde_json::json;

/// The score is the number that was printed, which must be odd.
const CHECKER: &str = "fn main() { kit::checker(|_, output, _| {
    let n: u64 = output.read()?; kit::score(n); kit::require!(n % 2 == 1, \"even\"); Ok(()) }) }";

#[test]
fn runs_are_saved_compared_and_ranked() {
    let sandbox = Sandbox::with(ECHO, "9007199254740993", "");
    sandbox.run(&["add-checker", "p"]).exits(0);
    sandbox.write("crates/p/kit/checker.rs", CHECKER);
    sandbox.judge("p").has("a", "ERROR", "set score");
    sandbox.settings("p", "score = 'min'");
    assert_eq!(sandbox.judge("p").case("a")["score"], 9_007_199_254_740_993_u64);
    (0..8).for_each(|it| sandbox.write(&format!("cases/p/{it}.in"), (101 + 2 * it).to_string()));
    sandbox.write("cases/p/a.in", "201");
    sandbox.run(&["test", "p", "--save", "first", "--keep-output", "out"]).exits(0).omits("cached");
    assert_eq!(sandbox.read("out/a.out"), "201");
    assert!(sandbox.read("crates/p/runs/first.toml").contains("std::io::copy"));
    sandbox.run(&["test", "p", "--save", "first"]).exits(2).says_on_stderr("saved already");

    sandbox.solve(
        "p",
        "let n: u64 = contest::Scanner::new(reader).read()?; write!(writer, \"{}\", n - 50)?;",
    );
    sandbox.write("cases/p/a.in", "200");
    let second = sandbox
        .run(&["test", "p", "--against", "first", "--save", "second", "--no-second-look"])
        .exits(1);
    second
        .says("8 wins, 0 ties, 0 losses")
        .says("1 case left out")
        .says("better, by more than noise")
        .says("1 failed");
    let runs = sandbox.run(&["scores", "p", "--format", "json"]).exits(0).json()["runs"].take();
    assert!(
        runs[0]["label"] == "second" && runs[0]["score"] == 464 && runs[1]["label"] == "first",
        "{runs}"
    );
    assert!((runs[0]["relative"].as_f64().unwrap() - 800.0 / 9.0).abs() < 1e-9);
    let too_many = format!("-j{}", std::thread::available_parallelism().unwrap().get() + 1);
    sandbox.run(&["test", "p", &too_many, "--no-second-look"]).says_on_stderr("exceeds the");
}

/// A problem `p` whose score is the number printed. Its inputs are 1, 2 and so on, which `body`
/// knows as `n`.
pub fn scored(body: &str, cases: u32, settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "p"]).exits(0);
    sandbox.run(&["add-checker", "p"]).exits(0);
    let checker =
        "fn main() { kit::checker(|_, output, _| Ok(kit::score(output.read::<f64>()?))) }";
    sandbox.write("crates/p/kit/checker.rs", checker);
    sandbox.settings("p", &format!("score = 'max'\n{settings}"));
    (1..=cases).for_each(|n| sandbox.write(&format!("cases/p/{n}.in"), format!("{n}\n")));
    prints(&sandbox, body);
    sandbox
}

pub fn prints(sandbox: &Sandbox, body: &str) {
    let read = "let n: f64 = contest::Scanner::new(reader).read()?;";
    sandbox.solve("p", &format!("{read} writeln!(writer, \"{{}}\", {{ {body} }})?;"));
}

#[test]
fn a_comparison_tells_where_a_change_helped() {
    let body = "eprintln!(\"[DATA] ODD = {}\", n % 2.0);
        match std::env::var(\"NEW\") { Err(_) => 1000, Ok(_) if n <= 20.0 => 973, Ok(_) => 1056 }";
    let sandbox = scored(body, 40, "fields = ['N']\nranking = 'sum'");
    let first = sandbox.run(&["test", "p", "--save", "old"]).exits(0).omits("of the best");
    assert!(first.out.lines().count() < 6, "{}", first.out);
    let second = ["test", "p", "--param", "NEW=1", "--against", "best", "--save", "new"];
    let second = sandbox.run(&second).exits(0).says("against old").says("changes sign along N");
    assert!(second.out.lines().count() < 24, "{}", second.out);

    let by = |field| sandbox.run(&["scores", "p", "old", "new", "--by", field, "--format", "json"]);
    let groups = by("N").exits(0).json()["groups"].take();
    assert_eq!([&groups[0]["from"], &groups[0]["to"]], [&json!(1.0), &json!(10.0)]);
    for (group, gain) in [(0, -2.7), (3, 5.6)] {
        assert!((groups[group]["gain"].as_f64().unwrap() - gain).abs() < 1e-9, "{groups}");
    }
    assert_eq!(by("ODD").exits(0).json()["groups"][1]["cases"], 20);
    by("M").exits(2).says_on_stderr("no field `M`");

    sandbox.write("crates/p/runs/torn.toml", "format = 1\n[[case]]\nname = ");
    sandbox.run(&["scores", "p"]).exits(0).says_on_stderr("`torn` is left out").says("NEW=1");
    sandbox.run(&["test", "p", "--against", "best"]).exits(0).says("against new");
    sandbox.run(&["scores", "p", "torn", "new"]).exits(2).says_on_stderr("torn.toml");

    let restore = ["scores", "p", "--restore", "old", "--into", "back"];
    sandbox.run(&restore).exits(0);
    assert_eq!(sandbox.read("back/crates/p/src/lib.rs"), sandbox.read("crates/p/src/lib.rs"));
    sandbox.run(&restore).exits(2).says_on_stderr("not empty");

    sandbox.append("crates/p/kit/checker.rs", "\n// Another version.");
    sandbox.run(&["test", "p", "--against", "new"]).exits(0).says("no conclusion: the checker");
}

#[test]
fn a_run_that_was_starved_allows_no_conclusion() {
    // No case begins its work before all have started, so all of them share the cores.
    let body = "let dir = contest::param(\"MEETING\", String::new());
        std::fs::write(format!(\"{dir}/{}\", std::process::id()), \"\")?;
        while std::fs::read_dir(&dir)?.count() < contest::param(\"CASES\", 0) {}
        let mut steps = 0u64;
        while steps < 100_000_000 { steps = std::hint::black_box(steps) + 1; }
        steps + contest::param(\"CASES\", 0)";
    let cases = 4 * std::thread::available_parallelism().unwrap().get() as u32;
    let sandbox = scored(body, cases, "time-limit = '60s'");
    std::fs::create_dir(sandbox.path("meeting")).unwrap();
    let meeting = format!("--param=MEETING={}", sandbox.path("meeting").display());
    let crowded = [&format!("-j{cases}"), &format!("--param=CASES={cases}"), "--save=crowded"];
    sandbox
        .run(&[&["test", "p", &meeting][..], &crowded].concat())
        .exits(0)
        .says("other work starved");
    sandbox.run(&["test", "p", &meeting, "--against", "crowded"]).exits(0).says("no conclusion");
}

#[test]
fn a_case_that_passes_the_limit_by_the_wall_clock_is_flagged() {
    let body = "std::thread::sleep(std::time::Duration::from_millis(400)); n";
    scored(body, 1, "time-limit = '300ms'").run(&["test", "p"]).exits(0).says("wall clock");
}

#[test]
fn the_page_keeps_what_a_solution_prints_as_text() {
    let sandbox = scored("eprintln!(\"</script><!--\"); n", 2, "");
    sandbox.run(&["test", "p"]).exits(0);
    for _ in 0..2 {
        sandbox.run(&["scores", "p", "--html", "page.html"]).exits(0);
    }
    let page = sandbox.read("page.html");
    assert!(page.contains(r"<\/script><\u0021--") && page.matches("</script>").count() == 3);
    sandbox.run(&["scores", "p", "--html", "crates/p/src/lib.rs"]).exits(2);
}

#[test]
fn a_rust_generator_adds_seeds_with_uniform_draws() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "p"]).exits(0);
    sandbox.run(&["add-stress", "p", "--no-brute"]).exits(0);
    let generate = "fn generate(rng: &mut kit::Rng, mut out: impl std::io::Write) -> kit::Result<()> {
        Ok(writeln!(out, \"{}\", rng.int(0..=1_000_000_000))?) }\nkit::stress!(p::solve, generate);";
    sandbox.write("crates/p/kit/stress.rs", generate);
    sandbox.run(&["add-seeds", "p", "-n", "150"]).exits(0).says("added 150 cases");
    sandbox.run(&["add-seeds", "p", "-n", "50"]).exits(0).says("seeds 150 to 199");
    let values = (0..200)
        .map(|seed| sandbox.read(&format!("cases/p/{seed:04}.in")).trim().parse::<u32>().unwrap());
    let middle = values.filter(|value| (250_000_000..750_000_000).contains(value)).count();
    assert!((80..=120).contains(&middle), "{middle}");
}

const GEN: &str = r#"fn main() {
    std::fs::create_dir_all("in").unwrap();
    for (at, seed) in std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap().lines().enumerate() {
        std::fs::write(format!("in/{:04}.txt", at), format!("{}0\n", seed)).unwrap();
    } }"#;
const VIS: &str = r#"fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    std::fs::write("vis.html", "").unwrap();
    match output.trim().parse::<u8>() { Ok(n) => println!("Score = {}", n), Err(_) => println!("illegal\nScore = 0") } }"#;
const TESTER: &str = r#"use std::{io::*, process::*};
    fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let mut child = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    copy(&mut stdin(), &mut child.stdin.take().unwrap()).unwrap();
    let output = read_to_string(child.stdout.take().unwrap()).unwrap();
    print!("{}", output);
    match output.trim().parse::<u8>() { Ok(n) => eprintln!("Score = {}", n), Err(_) => eprintln!("illegal\nScore = 0") }
    child.wait().unwrap(); }"#;

#[test]
fn atcoders_tools_are_wired_up() {
    let sandbox = Sandbox::new();
    let manifest = "[package]\nname = 'tools'\nversion = '0.1.0'\nedition = '2018'";
    let inputs = [("in/0000.txt", "7\n"), ("in/0001.txt", "x\n"), ("in/0002.txt", "hoard\n")];
    sandbox.write_all("ahc1/tools", &inputs);
    sandbox.write_all(
        "ahc1/tools",
        &[("Cargo.toml", manifest), ("src/bin/gen.rs", GEN), ("src/bin/vis.rs", VIS)],
    );
    sandbox
        .run(&["import", "ahc1/tools"])
        .exits(0)
        .says("created ahc1")
        .says_on_stderr("which direction");
    sandbox.write("ahc1/tools/src/bin/tester.rs", TESTER);
    sandbox
        .run(&["import", "ahc1/tools", "--name", "live", "--score", "max"])
        .exits(0)
        .omits("direction");
    sandbox.edit("cases/ahc1/problem.toml", "time-limit", "score = 'min'\ntime-limit");
    let body = "eprintln!(\"Score = 99\"); let word = std::io::read_to_string(reader)?;
        if word == \"hoard\\n\" { loop { std::hint::black_box(vec![1u8; 1 << 20]).leak(); } }
        write!(writer, \"{word}\")?;";
    for name in ["ahc1", "live"] {
        sandbox.solve(name, body);
        sandbox.edit(&format!("cases/{name}/problem.toml"), "1GiB", "64MiB");
        sandbox.run(&["add-seeds", name, "-n", "2"]).exits(0);
        let report = sandbox.judge(name);
        report.has("0001", "WA", "illegal").has("0002", "MLE", "");
        assert!(
            report.case("0000")["score"] == 7
                && report.case("0004")["score"] == 40
                && report.0["score"] == 77
        );
        assert!(!sandbox.path(&format!("cases/{name}/vis.html")).exists());
    }
}

#[test]
fn a_repository_with_tools_is_one_problem_and_a_bad_seed_costs_only_itself() {
    let sandbox = Sandbox::new();
    let manifest =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2018'");
    let failing_gen = GEN.replace("std::fs::write", "assert_ne!(seed, \"2\"); std::fs::write");
    let files = [
        ("Cargo.toml", &manifest("solver")[..]),
        ("src/main.rs", "fn main() { println!(\"8\"); }"),
        ("src/bin/plot.rs", "fn main() {}"),
        ("tools/Cargo.toml", &manifest("tools")),
        ("tools/src/bin/gen.rs", &failing_gen),
        ("tools/src/bin/vis.rs", VIS),
    ];
    sandbox.write_all("ahc2", &files);
    sandbox.run(&["import", "ahc2", "--score", "max"]).exits(0);
    assert_eq!(sandbox.list("cases"), ["ahc2"]);
    sandbox.run(&["add-seeds", "ahc2", "-n", "4"]).exits(0).says_on_stderr("left out: 2");
    assert_eq!(sandbox.judge("ahc2").0["score"], 24);
}
