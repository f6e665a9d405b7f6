//! A killed command, and two commands at once, do no harm.

use crate::sandbox::{ECHO, Sandbox, eventually, is_held};
use rustix::process::Signal;
use serde_json::json;
use std::fs;

/// The build of `p` holds a lock on `building`, and lasts until there is a file `go-on`.
fn with_endless_build() -> Sandbox {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let script = r#"fn main() {
        let file = std::fs::File::create("../../building").unwrap();
        file.lock().unwrap();
        std::fs::write("../../started", "").unwrap();
        while !std::fs::exists("../../go-on").unwrap() { std::thread::yield_now() }
    }"#;
    sandbox.write("crates/p/build.rs", script);
    sandbox
}

#[test]
fn no_build_outlives_a_killed_command() {
    let sandbox = with_endless_build();
    let running = sandbox.start(&["test", "p"]);
    assert!(eventually(|| sandbox.path("started").exists()));
    running.signal(Signal::KILL);
    let has_ended = eventually(|| !is_held(&sandbox.path("building")));
    sandbox.write("go-on", "");
    assert!(has_ended);
    sandbox.run(&["test", "p"]).exits(0);
}

#[test]
fn a_command_that_waits_for_another_says_so() {
    let sandbox = with_endless_build();
    let first = sandbox.start(&["test", "p"]);
    assert!(eventually(|| sandbox.path("started").exists()));
    let second = sandbox.start(&["test", "p"]);
    second.wait_for("waiting for another Gavel command");
    sandbox.write("go-on", "");
    first.finish().exits(0);
    second.finish().exits(0);
}

/// A journal as a killed command leaves it in this workspace.
fn own_journal(sandbox: &Sandbox, changes: serde_json::Value) -> String {
    let created = sandbox.root.metadata().unwrap().created().ok();
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    std::hash::Hash::hash(&(sandbox.root.canonicalize().ok(), created), &mut hasher);
    format!(r#"{{"copy_id":{},"changes":{changes}}}"#, hasher.digest128())
}

#[test]
fn a_journal_is_followed_only_in_its_own_workspace_and_inside_it() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let journal = "target/gavel/journal.json";
    let edit =
        |before: &str| json!({"Edit": {"path": "cases/p/a.out", "before": before, "after": "2"}});
    let outside = json!({"Move": {"from": "../outside", "to": "crates/p/moved"}});
    sandbox.write("../outside", "");
    for text in [
        json!([[edit("1")]]).to_string(),
        json!({"copy_id": 1, "changes": [[edit("1")]]}).to_string(),
        own_journal(&sandbox, json!([[edit("1"), outside]])),
    ] {
        sandbox.write(journal, text);
        sandbox.run(&["list"]).exits(0).says_on_stderr("were not made here");
        assert!(sandbox.read("cases/p/a.out") == "1" && sandbox.path("../outside").exists());
    }
    sandbox.write(journal, own_journal(&sandbox, json!([[edit("0")]])));
    sandbox
        .run(&["list"])
        .exits(0)
        .says_on_stderr("left for you to do: write `2` in cases/p/a.out");
    sandbox.write(journal, own_journal(&sandbox, json!([[edit("1")]])));
    sandbox.run(&["list"]).exits(0).omits("warning");
    assert_eq!(sandbox.read("cases/p/a.out"), "2");
}

#[test]
fn a_setting_leaves_the_mode_of_the_file_as_it_is() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let path = sandbox.path("cases/p/problem.toml");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    sandbox.run(&["set", "p", "time-limit=3s"]).exits(0);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o444);
}
