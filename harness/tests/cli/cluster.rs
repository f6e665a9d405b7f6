//! `--cluster`. These need `dask` on PATH, so only `--ignored` runs them.

use crate::dask::Dask;
use crate::sandbox::{ECHO, Run, Sandbox, eventually, is_held};
use crate::scores::scored;
use rustix::process::Signal;
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

fn cluster(workers: usize) -> Dask {
    let mut dask = Dask::start().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_gavel")).parent().unwrap();
    (0..workers).for_each(|_| dask.add_worker(2, programs).unwrap());
    dask
}

fn without_figures(mut report: Value) -> Value {
    for problem in report["problems"].as_array_mut().unwrap() {
        for case in problem["cases"].as_array_mut().unwrap() {
            ["cpu_ms", "wall_ms", "peak_kib"].iter().for_each(|key| _ = case[key].take());
            // A panic names its thread by a number.
            case["detail"] = case["detail"].to_string().replace(char::is_numeric, "").into();
        }
    }
    report
}

#[test]
#[ignore = "needs Dask"]
fn reports_are_those_of_a_local_run_also_after_edits() {
    let dask = cluster(2);
    let body = "let word = std::io::read_to_string(reader)?; assert!(word != \"panic\");
        write!(writer, \"{word}{}\", own::SUFFIX.trim())?;";
    let sandbox = Sandbox::with(body, "right", "right");
    sandbox.library(
        "own",
        "",
        &[("lib.rs", "pub const SUFFIX: &str = include_str!(\"../../../suffix\");")],
    );
    sandbox.write("suffix", "");
    sandbox.depend("p", "own = { path = '../own' }");
    sandbox.case("p", "b", "wrong", "other");
    sandbox.case("p", "c", "panic", "");
    sandbox.case("p", "d", "second", "first");
    sandbox.write("cases/p/d.also-1.out", "second");
    sandbox.settings("p", "[[case]]\nname = 'inline'\ninput = 'x'");
    sandbox.problem("q", ECHO);
    sandbox.case("q", "a", "1", "2");
    sandbox.write("cases/q/check.sh", "exit 42");
    sandbox.settings("q", "checker = { command = ['sh', 'check.sh'], protocol = 'kattis' }");
    sandbox.problem("broken", "nonsense");
    sandbox.case("broken", "a", "", "");
    let agree = || {
        let local = ["test-all", "--no-cache", "--no-second-look", "--format", "json"];
        let remote = sandbox.run(&[&local[..], &["--cluster", &dask.address]].concat()).exits(1);
        let report = without_figures(remote.json());
        assert_eq!(report, without_figures(sandbox.run(&local).json()));
        report
    };
    let first = agree();
    assert!(
        first["problems"][1]["cases"][0]["verdict"] == "AC"
            && first["problems"][2]["verdict"] == "AC"
    );
    sandbox.write("suffix", "!");
    std::fs::remove_file(sandbox.path("cases/q/problem.toml")).unwrap();
    let second = agree();
    assert!(
        second["problems"][1]["cases"][0]["verdict"] == "WA"
            && second["problems"][2]["verdict"] == "WA"
    );
}

#[test]
#[ignore = "needs Dask"]
fn scores_are_saved_and_tuned() {
    let dask = cluster(2);
    let ranges = "[tune]\nX = { min = 0.1, max = 100, log = true }\nMOVE = ['swap', 'reverse']";
    let sandbox = scored(crate::tune::HILL, 30, ranges);
    sandbox.run(&["test", "p", "--save", "here", "--param", "X=3"]).exits(0);
    let remote = ["test", "p", "--cluster", &dask.address, "--param", "X=3"];
    let saving = ["--save", "there", "--against", "here", "--keep-output", "out"];
    sandbox.run(&[&remote[..], &saving].concat()).exits(0).says("every score is the same");
    assert!(sandbox.read("crates/p/runs/there.toml").contains(&dask.address));
    assert!(sandbox.read("out/1.out").starts_with("953.0"));
    let tuned = sandbox.run(&[
        "tune",
        "p",
        "--runs",
        "200",
        "--cluster",
        &dask.address,
        "--format",
        "json",
    ]);
    let found = tuned.exits(0).json();
    assert!(found["confirmed"] == true && found["best"]["MOVE"] == "reverse", "{found}");
}

/// Each case holds a lock on a file of its own in `dir`, until a file `go` appears there.
fn waiting(cases: u32) -> (Sandbox, tempfile::TempDir) {
    let dir = tempfile::tempdir().unwrap();
    let body = format!(
        "let dir = std::path::Path::new({:?});
        let file = std::fs::File::create(dir.join(std::process::id().to_string()))?; file.lock()?;
        while !dir.join(\"go\").exists() {{ std::thread::sleep(std::time::Duration::from_millis(10)); }} n",
        dir.path()
    );
    (scored(&body, cases, "time-limit = '100s'"), dir)
}

fn held_in(dir: &Path) -> usize {
    dir.read_dir().unwrap().filter(|entry| is_held(&entry.as_ref().unwrap().path())).count()
}

#[test]
#[ignore = "needs Dask"]
fn the_cases_of_a_killed_worker_run_elsewhere_and_count_once() {
    let mut dask = cluster(2);
    let (sandbox, dir) = waiting(20);
    let run = sandbox.start(&["test", "p", "--cluster", &dask.address]);
    assert!(eventually(|| held_in(dir.path()) == 4));
    dask.workers[0].kill().unwrap();
    assert!(eventually(|| held_in(dir.path()) == 2));
    std::fs::write(dir.path().join("go"), "").unwrap();
    run.finish().exits(0).says("total 210,").says("20 cases (20 AC)");
}

#[test]
#[ignore = "needs Dask"]
fn ctrl_c_ends_every_case_and_a_lost_scheduler_is_an_error() {
    let mut dask = cluster(1);
    let (sandbox, dir) = waiting(20);
    let run = sandbox.start(&["test", "p", "--cluster", &dask.address]);
    assert!(eventually(|| held_in(dir.path()) == 2));
    run.signal(Signal::INT);
    run.finish().exits(130);
    assert!(eventually(|| held_in(dir.path()) == 0));
    assert_eq!(dir.path().read_dir().unwrap().count(), 2);

    let run = sandbox.start(&["test", "p", "--cluster", &dask.address]);
    assert!(eventually(|| held_in(dir.path()) == 2));
    dask.scheduler.kill().unwrap();
    run.finish().exits(2).says("scheduler");
}

#[test]
#[ignore = "needs Dask"]
fn what_is_missing_is_named_with_its_cure() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let mut dask = cluster(0);
    let address = dask.address.clone();
    let test = || sandbox.run(&["test", "p", "--cluster", &address]).exits(2);
    let waiting = sandbox.start(&["test", "p", "--cluster", &address]);
    waiting.wait_for("`dask worker");
    dask.add_worker(1, &sandbox.path("bin")).unwrap();
    waiting.finish().exits(2).says("cannot start `gavel`");
    sandbox.write("bin/gavel", "#!/bin/sh\necho gavel 0");
    std::fs::set_permissions(sandbox.path("bin/gavel"), PermissionsExt::from_mode(0o755)).unwrap();
    test().says_on_stderr("another version of `gavel`");
    sandbox.write("hidden/distributed.py", "raise ImportError");
    let mut without_dask = sandbox.command(&["test", "p", "--cluster", &address]);
    Run::of(without_dask.env("PYTHONPATH", sandbox.path("hidden")), "")
        .exits(2)
        .says_on_stderr("pip install distributed");
    drop(dask);
    test().says_on_stderr("`dask scheduler`");
}
