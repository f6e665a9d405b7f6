//! Nothing of the user's is lost, and nothing is left half written.

use crate::sandbox::{ECHO, Sandbox};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

const KILLS: u32 = 12;

#[test]
fn a_checker_cannot_change_a_case_through_its_arguments() {
    let sandbox = Sandbox::with(ECHO, "input", "answer");
    sandbox.write("cases/p/check.py", "import sys\nfor path in sys.argv[1:]: open(path, 'w')");
    sandbox.settings("p", "checker = { command = ['python3', 'check.py'] }");
    let before = sandbox.snapshot();
    sandbox.run(&["test", "p"]).exits(0);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn no_output_flag_replaces_a_module_outside_the_crate() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.write("snippets/dsu.rs", "// precious");
    sandbox.append("crates/p/src/lib.rs", "#[path = \"../../../snippets/dsu.rs\"] mod dsu;");
    for flags in [&["bundle", "p", "-o"][..], &["test", "p", "--junit"], &["run", "p", "--output"]]
    {
        sandbox.run(&[flags, &["snippets/dsu.rs"]].concat()).exits(2).says_on_stderr("is a source");
        assert_eq!(sandbox.read("snippets/dsu.rs"), "// precious");
    }
}

#[test]
fn rename_leaves_a_module_of_the_same_name_alone() {
    let sandbox = Sandbox::with("inner::f(); algo::p::f();", "", "");
    sandbox.library("algo", "", &[("lib.rs", "pub mod p { pub fn f() {} }")]);
    sandbox.depend("p", "algo = { path = '../algo' }");
    sandbox.append("crates/p/src/lib.rs", "mod inner;");
    sandbox.write("crates/p/src/inner.rs", "use algo::*; pub fn f() { p::f() }");
    sandbox.write("crates/p/solutions/other.rs", "use algo::p; fn main() { p::f() }");
    sandbox.run(&["rename", "p", "q"]).exits(0);
    sandbox.run(&["test", "q", "--all-solutions"]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_new_problem_that_was_edited_stays_when_cargo_fails() {
    use crate::sandbox::{Run, eventually};
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("cargo", "#!/bin/sh\necho '// mine' >> crates/p/src/lib.rs; exit 1");
    fs::set_permissions(sandbox.path("cargo"), fs::Permissions::from_mode(0o755)).unwrap();
    let new = || Run::of(sandbox.command(&["new", "p"]).env("CARGO", sandbox.path("cargo")), "");
    // A process that another test forks can hold the script open for a moment.
    assert!(eventually(|| new().err.contains("since you have edited it")));
    assert!(sandbox.read("crates/p/src/lib.rs").contains("// mine"));
}

/// Without what cargo and git write, and the hidden drafts of `init`, which has no journal.
fn user_files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let relative = |(path, content): (PathBuf, Vec<u8>)| {
        (path.strip_prefix(&sandbox.root).unwrap().to_owned(), content)
    };
    let mut files: BTreeMap<_, _> = sandbox.snapshot().into_iter().map(relative).collect();
    let is_draft = |path: &PathBuf| {
        path.file_name().unwrap().to_string_lossy().starts_with(".tmp")
            && !sandbox.path("download").exists()
    };
    files.retain(|path, _| {
        !path.ends_with("Cargo.lock") && !path.starts_with(".git") && !is_draft(path)
    });
    files
}

/// Kills the command at many points. `check` is given the files before it and after a whole run.
fn kill_at_many_points(
    set_up: impl Fn() -> Sandbox,
    args: &[&str],
    check: impl Fn(&Sandbox, &[BTreeMap<PathBuf, Vec<u8>>; 2]),
) {
    let whole = set_up();
    let before = user_files(&whole);
    let started = Instant::now();
    whole.run(args).exits(0);
    let time = started.elapsed();
    let states = [before, user_files(&whole)];
    assert_ne!(states[0], states[1]);
    for point in 1..=KILLS {
        let sandbox = set_up();
        let running = sandbox.start(args);
        // Most writes come early, before the wait for cargo.
        thread::sleep(time * point * point / (KILLS * KILLS));
        drop(running);
        check(&sandbox, &states);
    }
}

fn with_download() -> Sandbox {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    for number in 0..150 {
        sandbox.write(&format!("download/{number}.in"), format!("in {number}"));
        sandbox.write(&format!("download/{number}.out"), format!("out {number}"));
    }
    sandbox
}

#[test]
fn a_killed_command_has_done_all_or_nothing() {
    for args in [
        &["new", "q"][..],
        &["rename", "p", "q"],
        &["set", "p", "time-limit=3s", "ignore-case=true"],
        &["add-case", "p", "-i", "download/1.in", "-o", "download/1.out"],
        &["add-stress", "p"],
        &["import", "download", "--name", "p"],
        &["import", "download", "--name", "q"],
    ] {
        kill_at_many_points(with_download, args, |sandbox, states| {
            sandbox.run(&["list"]).exits(0);
            assert!(
                states.contains(&user_files(sandbox)),
                "{args:?}: {:?}",
                user_files(sandbox).keys()
            );
        });
    }
}

#[test]
fn a_killed_init_is_finished_by_the_next() {
    kill_at_many_points(Sandbox::empty, &["init"], |sandbox, [_, finished]| {
        if user_files(sandbox) != *finished {
            sandbox.run(&["init"]).exits(0);
        }
        assert!(user_files(sandbox) == *finished);
    });
}
