//! Unruly solutions get the verdict that a real judge would give.

use crate::sandbox::{Sandbox, is_alive};

const UNRULY: &str = r#"
    use std::hint::black_box;
    fn dive(n: u64) -> u64 { let pad = black_box([n; 64]); dive(n + 1) + black_box(pad)[0] }
    let word: String = contest::Scanner::new(&mut reader).read()?;
    match word.as_str() {
        "spin" => loop { black_box(0); },
        "sleep" => std::thread::sleep(std::time::Duration::MAX),
        "nap" => std::thread::sleep(std::time::Duration::from_millis(700)),
        "block" => loop { std::thread::park() },
        "hoard" => loop { black_box(vec![1u8; 1 << 20]).leak(); },
        "grow" => { let mut all = Vec::new(); loop { all.push(black_box(1u64)); } }
        "impossible" => drop(black_box(vec![1u8; 1 << 50])),
        "reserve" => drop(black_box(Vec::<u8>::with_capacity(400 << 20))),
        "touch" => drop(black_box(vec![1u8; 100 << 20])),
        "flood" => loop { writer.write_all(&[b'x'; 4096])?; },
        "chatter" => std::io::stderr().write_all(&vec![b'e'; 20_000_000])?,
        "panic" => panic!("no luck"),
        "abort" => std::process::abort(),
        "dive" => drop(black_box(dive(0))),
        "exit" => { writeln!(writer, "ok")?; writer.flush()?; std::process::exit(3) }
        "litter" => {
            use std::os::unix::process::CommandExt;
            let child = std::process::Command::new("sleep").arg("600").process_group(0).spawn()?;
            eprint!("child {}.", child.id());
            return Ok(());
        }
        _ => {}
    }
    writeln!(writer, "ok")?;"#;

fn unruly(settings: &str, cases: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("unruly", UNRULY);
    sandbox.settings("unruly", settings);
    cases.iter().for_each(|word| sandbox.case("unruly", word, word, "ok"));
    sandbox
}

#[test]
fn time() {
    let sandbox = unruly("time-limit = '200ms'", &["spin", "sleep", "block", "calm", "nap"]);
    sandbox.run(&["test", "unruly", "--case", "nap"]).exits(0).says("of wall clock");
    let report = sandbox.judge("unruly");
    report.has("spin", "TLE", "CPU time; the limit is 200ms").has("calm", "AC", "");
    report.has("sleep", "TLE", "idle").has("block", "TLE", "idle");
}

#[test]
fn memory() {
    let cases = ["hoard", "grow", "impossible", "reserve", "touch", "calm"];
    let sandbox = unruly("time-limit = '20s'", &cases);
    sandbox.case("unruly", "big", [&b"calm"[..], &vec![b' '; 200 << 20]].concat(), "ok");
    let report = sandbox.judge("unruly");
    report.has("hoard", "MLE", "256MiB").has("grow", "MLE", "").has("impossible", "MLE", "");
    report.has("reserve", "AC", "").has("touch", "AC", "").has("big", "AC", "");
    for (case, mebibytes) in
        [("hoard", 256..512), ("touch", 100..110), ("calm", 0..10), ("big", 0..10)]
    {
        let peak = report.case(case)["peak_kib"].as_u64().unwrap() / 1024;
        assert!(mebibytes.contains(&peak), "{case} read {peak} MiB");
    }
    sandbox.settings("unruly", "time-limit = '20s'\nmemory-limit = '120MiB'");
    sandbox.run(&["test", "unruly", "--case", "touch"]).exits(0).says("% of the memory limit");
    sandbox.settings("unruly", "time-limit = '20s'\nmemory-limit = '99MiB'");
    sandbox.run(&["test", "unruly", "--case", "touch"]).exits(1).says("MLE");
}

#[test]
fn a_small_memory_limit_holds_however_many_cases_there_are() {
    let sandbox = unruly("memory-limit = '4MiB'", &[]);
    (0..300).for_each(|number| sandbox.case("unruly", &number.to_string(), "calm", "ok"));
    sandbox.run(&["test-all", "-j", "1"]).exits(0);
    sandbox.settings("unruly", "");
    assert!(sandbox.judge("unruly").case("299")["peak_kib"].as_u64().unwrap() < 10 << 10);
}

#[test]
fn streams() {
    let sandbox = unruly("", &["flood", "chatter", "litter"]);
    sandbox.case("unruly", "unread", "calm ".repeat(2_000_000), "ok");
    let report = sandbox.judge("unruly");
    report.has("flood", "OLE", "64MiB").has("chatter", "AC", "").has("unread", "AC", "");
    let detail = report.has("litter", "WA", "child ").case("litter")["detail"].to_string();
    assert!(!is_alive(detail.split("child ").nth(1).unwrap().split('.').next().unwrap()));
}

#[test]
fn crashes() {
    let report =
        unruly("memory-limit = '32MiB'", &["panic", "abort", "dive", "exit"]).judge("unruly");
    report.has("panic", "RE", "no luck").has("panic", "RE", "crates/unruly/src/lib.rs:");
    report
        .has("abort", "RE", "SIGABRT")
        .has("dive", "RE", "stack overflow")
        .has("exit", "RE", "code 3");
}

#[test]
fn a_narrow_miss_runs_again_alone() {
    let sandbox = Sandbox::new();
    // Slow the first time only, as if under load. Its own CPU time is the 14th field, in ticks.
    let body = r#"let mark: String = contest::Scanner::new(reader).line()?;
        let ticks = || std::fs::read_to_string("/proc/self/stat").unwrap().split(' ').skip(13)
            .take(2).map(|it| it.parse::<u32>().unwrap()).sum::<u32>();
        if std::fs::File::create_new(mark).is_ok() { while ticks() < 56 {} }"#;
    sandbox.problem("slow", body);
    sandbox.settings("slow", "time-limit = '500ms'");
    sandbox.case("slow", "once", sandbox.path("mark").to_str().unwrap(), "");
    sandbox.case("slow", "other", "/", "");
    sandbox.run(&["test-all", "-j", "2", "--no-cache"]).exits(0);
    std::fs::remove_file(sandbox.path("mark")).unwrap();
    sandbox.run(&["test-all", "-j", "1", "--no-cache"]).exits(1).says("TLE");
}

#[test]
fn named_files_are_private_to_each_case() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "sum", "--input-file", "sum.in", "--output-file", "sum.out"]).exits(0);
    (0..20)
        .for_each(|n| sandbox.case("sum", &n.to_string(), format!("2 {n} 1"), (n + 1).to_string()));
    sandbox.run(&["test-all"]).exits(0).says("20 AC");
    sandbox.write("crates/sum/src/main.rs", "fn main() { println!(\"1\") }");
    sandbox.judge("sum").has("0", "WA", "did not write sum.out");
}
