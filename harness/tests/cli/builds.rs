//! The program that is judged is the problem's own, as it would be built alone, from today's text.

use crate::sandbox::{ECHO, Run, Sandbox, eventually, solution};
use std::fs;

#[test]
fn an_older_file_that_is_moved_in_during_a_build_is_not_missed() {
    let sandbox = Sandbox::with("write!(writer, \"{}\", slow::WORD)?;", "", "right");
    let (began, go_on) = (sandbox.path("began"), sandbox.path("go-on"));
    let script = format!(
        "fn main() {{ std::fs::write({began:?}, \"\").unwrap();
        while !std::fs::exists({go_on:?}).unwrap() {{ std::thread::sleep(std::time::Duration::from_millis(9)) }} }}"
    );
    let library = |word: &str| format!("pub const WORD: &str = {word:?};");
    sandbox.library("slow", "", &[("lib.rs", &library("right")), ("../build.rs", &script)]);
    sandbox.depend("p", "slow = { path = '../slow' }");
    let first = sandbox.start(&["test", "p"]);
    assert!(eventually(|| began.exists()));
    sandbox.write_all(
        ".",
        &[("own.rs", &solution("write!(writer, \"own\")?;")), ("theirs.rs", &library("theirs"))],
    );
    sandbox.write("go-on", "");
    first.finish().exits(0);
    for (older, place, word) in [("theirs.rs", "slow", "theirs"), ("own.rs", "p", "own")] {
        fs::rename(sandbox.path(older), sandbox.path(&format!("crates/{place}/src/lib.rs")))
            .unwrap();
        sandbox.judge("p").has("a", "WA", word);
    }
}

#[test]
fn a_run_keeps_its_program_while_another_is_built() {
    let body = "let mark = contest::Scanner::new(reader).line()?;
        std::fs::write(&mark, \"\")?;
        while mark.ends_with(\"wait\") && std::fs::exists(&mark)? { std::thread::sleep(std::time::Duration::from_millis(9)) }";
    let sandbox = Sandbox::with(body, "", "");
    let wait = sandbox.path("wait");
    sandbox.write("cases/p/a.in", wait.to_str().unwrap());
    sandbox.case("p", "b", sandbox.path("other").to_str().unwrap(), "new");
    sandbox.settings("p", "time-limit = '10m'");
    let testing = sandbox.start(&["test", "p", "-j1", "--no-second-look"]);
    assert!(eventually(|| wait.exists()));
    sandbox.solve("p", "write!(writer, \"new\")?;");
    sandbox.run(&["test", "p", "--case", "b"]).exits(0);
    fs::remove_file(wait).unwrap();
    testing.finish().exits(1).says("(1 AC, 1 WA)");
}

#[test]
fn no_other_problem_changes_a_verdict() {
    let print = "write!(writer, \"{}\", shared::WIDE)?;";
    let sandbox = Sandbox::with(print, "", "true");
    for name in ["b", "broken"] {
        sandbox.problem(name, print);
        sandbox.case(name, "a", "", "true");
    }
    sandbox.library(
        "shared",
        "[features]\nwide = []",
        &[("lib.rs", "pub const WIDE: bool = cfg!(feature = \"wide\");")],
    );
    sandbox.depend("p", "shared = { path = '../shared' }");
    sandbox.depend("b", "shared = { path = '../shared', features = ['wide'] }");
    sandbox.write("crates/b/src/bin/broken.rs", "fn main() { print!(\"true\") }");
    sandbox.write("crates/p2/Cargo.toml", sandbox.read("crates/p/Cargo.toml"));
    sandbox.write("crates/p2/src/main.rs", "");
    let report = sandbox.run(&["test-all", "--format", "json", "--no-second-look"]).json();
    let verdicts: Vec<_> =
        report["problems"].as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "CE", "WA", "ERROR"], "{report:#}");
}

#[test]
fn a_solution_and_its_bundle_are_optimised_whatever_the_settings_say() {
    let sandbox = Sandbox::optimising();
    // The optimiser turns this loop into a formula. Without it, the loop takes hours.
    let body = "let n: u64 = contest::Scanner::new(reader).read()?;
        let mut sum = 0u64;
        for _ in 0..n { sum = sum.wrapping_add(3); }
        write!(writer, \"{sum}\")?;";
    sandbox.problem("p", body);
    sandbox.case("p", "a", "1000000000000", "3000000000000");
    sandbox.append("Cargo.toml", "[profile.release]\nopt-level = 0\n");
    sandbox.write(".cargo/config.toml", "[build]\nrustflags = '-C opt-level=0'");
    sandbox.run(&["test-all"]).exits(0);
    sandbox.run(&["bundle", "p"]).exits(0).says_on_stderr("AC    p ");
}

#[test]
fn settings_add_flags_and_never_switch_the_checks() {
    let body = "#[warn(unused)] let spare = 1;
        assert!(std::panic::catch_unwind(|| panic!()).is_err() && cfg!(local));
        write!(writer, \"{}\", contest::Scanner::new(reader).read::<u8>()? + 1)?;";
    let sandbox = Sandbox::with(body, "255", "0");
    sandbox.append(
        "Cargo.toml",
        "[profile.release]\npanic = 'abort'\nlto = true\n[profile.release.package.p]\noverflow-checks = false\n",
    );
    let config = "[build]\nbuild-dir = 'elsewhere'\n[target.'cfg(all())']\nrustflags = '--cfg local -D warnings -C overflow-checks=on'";
    sandbox.write(".cargo/config.toml", config);
    sandbox.run(&["test", "p"]).exits(0);
    let mut checked = sandbox.command(&["test", "p", "--checked", "--no-second-look"]);
    checked.env("RUSTFLAGS", "--cfg local -D warnings -C overflow-checks=off -C panic=abort");
    Run::of(&mut checked, "").exits(1).says("with overflow");
}

#[test]
fn an_editors_build_holds_nothing_up_and_gets_line_information() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let built = sandbox.cargo(&["build", "-p", "p", "--message-format=json"]).exits(0);
    built.says("\"debuginfo\":2");
    let lock = fs::File::open(sandbox.path("target/debug/.cargo-lock")).unwrap();
    lock.lock().unwrap();
    sandbox.start(&["test", "p"]).finish().exits(0);
}

#[test]
fn a_problems_own_build_script_runs() {
    let sandbox = Sandbox::with(
        "write!(writer, \"{}\", include!(concat!(env!(\"OUT_DIR\"), \"/n.rs\")))?;",
        "",
        "7",
    );
    sandbox.write("crates/p/build.rs", "fn main() { std::fs::copy(\"n.txt\", std::env::var(\"OUT_DIR\").unwrap() + \"/n.rs\").unwrap(); }");
    sandbox.write("crates/p/n.txt", "7");
    sandbox.judge("p").has("a", "AC", "");
    sandbox.write("crates/p/n.txt", "8");
    sandbox.judge("p").has("a", "WA", "got `8`");
}

#[test]
fn code_that_is_too_old_for_the_edition_is_told_which_builds_it() {
    Sandbox::with("let gen = 1;", "", "")
        .run(&["test", "p"])
        .exits(1)
        .says("builds under edition 2021");
}

/// Cargo's releases differ on this, so cargo itself gives the expected result.
#[test]
fn an_inherited_dependency_without_default_features_means_what_it_means_to_cargo() {
    let sandbox = Sandbox::with("write!(writer, \"{}\", algo::IS_WIDE)?;", "", "");
    let source = "pub const IS_WIDE: bool = cfg!(feature = \"wide\");";
    sandbox.library("algo", "[features]\ndefault = ['wide']\nwide = []", &[("lib.rs", source)]);
    sandbox.append("Cargo.toml", "[workspace.dependencies]\nalgo = { path = 'crates/algo' }\n");
    sandbox.depend("p", "algo = { workspace = true, default-features = false }");
    for edition in ["2024", "2021"] {
        sandbox.edit("crates/p/Cargo.toml", "\"2024\"", &format!("{edition:?}"));
        let by_cargo = sandbox.cargo(&["run", "--quiet", "--package", "p"]);
        let ours = sandbox.feed(&["run", "p"], "");
        assert_eq!((ours.code == 0, ours.out), (by_cargo.code == 0, by_cargo.out), "{}", ours.err);
    }
}
