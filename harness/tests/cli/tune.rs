//! `tune`.

use crate::scores::{prints, scored};

const RANGES: &str = "[tune]
    X = { min = 0.01, max = 100, log = true }
    WIDTH = { min = 1, max = 20, integer = true }
    MOVE = ['swap', 'reverse']";
/// The best values are 10, 7 and `reverse`. A width above 15 fails.
pub const HILL: &str = r#"let x: f64 = contest::param("X", 1.0);
    let width: u32 = contest::param("WIDTH", 1);
    assert!(width <= 15);
    let bonus = if std::env::var("MOVE").is_ok_and(|it| it == "reverse") { 30.0 } else { 0.0 };
    n * (1000.0 + bonus - 40.0 * (x.log10() - 1.0).powi(2) - (f64::from(width) - 7.0).powi(2))"#;
/// Writes a byte to the file `STARTS` at each start.
const COUNTING: &str = r#"let starts = std::env::var("STARTS").unwrap();
    std::fs::File::options().append(true).create(true).open(starts)?.write_all(b".")?;"#;

#[test]
fn it_finds_the_best_values_within_its_runs_and_edits_nothing() {
    let sandbox = scored(&format!("{COUNTING} {HILL}"), 40, RANGES);
    let starts = sandbox.temp_dir().join("starts");
    let tune = |flags: &[&str]| {
        let mut command = sandbox.command(&[&["tune", "p"], flags].concat());
        crate::sandbox::Run::of(command.env("STARTS", &starts), "").exits(0)
    };
    let before = sandbox.snapshot();
    let found = tune(&["--runs", "300", "--format", "json"]).json();
    let best = &found["best"];
    assert!(found["confirmed"] == true && best["MOVE"] == "reverse", "{found}");
    assert!((5.0..20.0).contains(&best["X"].as_f64().unwrap()), "{found}");
    assert!((5..=9).contains(&best["WIDTH"].as_i64().unwrap()), "{found}");
    let started = || starts.metadata().unwrap().len();
    assert!(found["runs"] == started() && started() <= 300, "{found}");

    tune(&["--runs", "300"])
        .says(&format!("contest::param(\"X\", {})", best["X"]))
        .says("confirmed: these values beat the defaults");
    assert!(found["runs"] == started() && sandbox.snapshot() == before);
    std::fs::remove_dir_all(sandbox.path("target/gavel/tuning")).unwrap();
    assert_eq!(tune(&["--runs", "300", "--format", "json"]).json()["best"], *best);
    sandbox.run(&["scores", "p", "--html", "page.html"]).exits(0);
    assert!(sandbox.read("page.html").contains("\"is_winner\":true"));
}

#[test]
fn a_winner_that_only_fits_the_search_is_not_confirmed() {
    // The score is noise that depends on the input and the parameter.
    let noise = r#"use std::hash::{Hash, Hasher};
        let mut hasher = std::hash::DefaultHasher::new();
        (n as u32, std::env::var("X").ok()).hash(&mut hasher);
        1000 + hasher.finish() % 100"#;
    let sandbox = scored(noise, 40, RANGES);
    let confirmed = ["1", "2", "3", "4", "5"].into_iter().filter(|seed| {
        let run = sandbox.run(&["tune", "p", "--runs", "100", "--seed", seed]).exits(0);
        !run.out.contains("nothing was found")
    });
    assert!(confirmed.count() <= 1);
    prints(&sandbox, "n");
    sandbox
        .run(&["tune", "p", "--runs", "60"])
        .exits(0)
        .says_on_stderr("new search")
        .says("nothing was found");
}

#[test]
fn mistakes_name_their_cure() {
    let sandbox = scored("contest::param(\"X\", 1usize)", 12, "");
    sandbox.run(&["tune", "p"]).exits(2).says_on_stderr("[tune] in cases/p/problem.toml");
    sandbox.settings("p", "score = 'max'\n[tune]\nX = { min = 0, max = 1, log = true }");
    sandbox
        .run(&["tune", "p"])
        .exits(2)
        .says_on_stderr("problem.toml:3")
        .says_on_stderr("greater than 0");
    sandbox.settings("p", "score = 'max'\n[tune]\nX = { min = 0, max = 1 }");
    sandbox
        .run(&["tune", "p"])
        .exits(2)
        .says_on_stderr("the parameter X is")
        .says_on_stderr("cannot be read as usize");
    sandbox.settings("p", "score = 'max'\n[tune]\nPATH = [1, 2]");
    sandbox.run(&["tune", "p"]).exits(2).says_on_stderr("PATH is set in your environment");
}

#[cfg(unix)]
#[test]
fn a_search_goes_on_after_ctrl_c_and_after_a_kill() {
    use rustix::process::Signal;
    let slow = format!("std::thread::sleep(std::time::Duration::from_millis(20)); {HILL}");
    let sandbox = scored(&slow, 30, RANGES);
    let command = ["tune", "p", "--runs", "200", "-j", "2"];
    let first = sandbox.start(&command);
    first.wait_for("best so far");
    first.signal(Signal::INT);
    first.finish().exits(130).says("contest::param").says("nothing is confirmed");
    let second = sandbox.start(&command);
    second.wait_for("going on from");
    let shown = second.wait_for("%  ");
    second.signal(Signal::KILL);
    second.finish();
    let number = |text: &str| text.split(' ').next().unwrap().parse::<u32>().unwrap();
    let third = sandbox.start(&command);
    assert!(number(&third.wait_for("going on from ")) >= number(&shown));
    third.finish().exits(0).says("confirmed: these values");
}

#[test]
fn it_takes_another_solution_some_cases_and_a_fixed_parameter() {
    let sandbox = scored(HILL, 20, RANGES);
    let script = "import os\nassert os.environ['MOVE'] == 'swap'\nprint(100 - abs(int(os.environ.get('WIDTH', 1)) - 3))";
    sandbox.write("crates/p/solutions/other.py", script);
    let flags = ["--solution", "other", "--case", "1*", "--param", "MOVE=swap", "--runs", "60"];
    let run = sandbox.run(&[&["tune", "p", "--format", "json"], &flags[..]].concat()).exits(0);
    let found = run.says_on_stderr("never names X").json();
    assert!(found["best"]["WIDTH"].as_i64().unwrap() <= 8, "{found}");
}
