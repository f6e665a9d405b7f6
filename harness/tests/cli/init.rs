//! `init`, and workspaces that were set up under format versions 1 to 4.

use crate::sandbox::{Sandbox, repository};

fn released(version: u32) -> Sandbox {
    let sandbox = Sandbox::empty();
    let path = repository().join(format!("harness/tests/released/version-{version}.zip"));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    zip.extract(&sandbox.root).unwrap();
    sandbox
}

/// `contest`, `kit` and one problem, exactly as the first release had them.
fn version_1() -> Sandbox {
    let sandbox = released(1);
    sandbox.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['crates/*']\nresolver = '3'\n[workspace.lints.rust]\n",
    );
    sandbox
}

const UPDATE: &str = "crates/kit is from an older Gavel; run `gavel init --update`";

fn assert_stress_needs_the_update(sandbox: &Sandbox, problem: &str) {
    sandbox.run(&["stress", problem, "--runs", "500"]).exits(2).says_on_stderr(UPDATE);
    sandbox.run(&["stress", problem, "--max"]).exits(2).says_on_stderr(UPDATE);
    assert_update_works(sandbox, problem);
}

fn assert_update_works(sandbox: &Sandbox, problem: &str) {
    sandbox.run(&["init", "--update"]).exits(0).says("in crates/kit").omits("you changed");
    sandbox.run(&["stress", problem, "--runs", "500"]).exits(0).omits("its own process");
}

#[test]
fn a_workspace_of_version_1_opens_whole_and_updates() {
    let sandbox = version_1();
    sandbox.run(&["test-all"]).exits(0).says("6 cases (6 AC)");
    sandbox.run(&["bundle", "a-simple-game"]).exits(0);
    sandbox.run(&["add-checker", "a-simple-game"]).exits(0).says_on_stderr(UPDATE);
    sandbox.case("a-simple-game", "one", "1 0", "Yes");
    sandbox.case("a-simple-game", "other", "1 0", "No");
    sandbox.judge("a-simple-game").has("one", "AC", "").has("other", "WA", "expected No");
    sandbox.run(&["add-seeds", "a-simple-game", "-n", "1"]).exits(2).says_on_stderr(UPDATE);
    assert_stress_needs_the_update(&version_1(), "a-simple-game");
}

/// As that release's `init`, `new` and `test --save` wrote it.
#[test]
fn a_workspace_of_version_2_opens_whole_and_updates() {
    let sandbox = released(2);
    let before = sandbox.snapshot();
    sandbox.run(&["test-all", "--all-solutions"]).exits(0).says("3 solutions (3 as expected)");
    sandbox.run(&["bundle", "sum"]).exits(0);
    sandbox.run(&["test", "best", "--against", "first"]).exits(0);
    let runs = sandbox.run(&["scores", "best", "--format", "json"]).exits(0).json();
    assert_eq!(runs["runs"][0]["score"], 7);
    assert!(sandbox.snapshot() == before);
    sandbox.run(&["new", "next", "--template", "mine"]).exits(0);
    assert!(sandbox.read("crates/next/src/main.rs").starts_with("// next\n"));
    assert_stress_needs_the_update(&sandbox, "sum");
}

/// With a judge's file, shared cases, rules under `[expect]`, a saved run and the trials of `tune`.
#[test]
fn a_workspace_of_version_3_opens_whole_and_updates() {
    let sandbox = released(3);
    let before = sandbox.snapshot();
    sandbox.run(&["test-all", "--all-solutions"]).exits(0).says("3 solutions (3 as expected)");
    sandbox.run(&["bundle", "sum", "--judge", "example"]).exits(0).says_on_stderr("2 cases");
    let runs = sandbox.run(&["scores", "best", "--format", "json"]).exits(0).json();
    assert_eq!(runs["runs"][0]["score"], 10);
    sandbox.run(&["scores", "best", "--html", "target/page.html"]).exits(0);
    assert!(sandbox.read("target/page.html").contains(r#""K""#));
    assert!(before.iter().all(|(path, content)| sandbox.snapshot()[path] == *content));
    assert_stress_needs_the_update(&sandbox, "sum");

    // A problem is absent for a while, as on another branch.
    for dir in ["crates", "cases"] {
        std::fs::remove_dir_all(sandbox.path(&format!("{dir}/best"))).unwrap();
    }
    sandbox.run(&["test-all"]).exits(0);
    assert_eq!(sandbox.list("target/gavel/tuning/best").len(), 1);
}

/// With a description, a brute force for it, and a private case.
#[test]
fn a_workspace_of_version_4_opens_whole_and_updates() {
    let sandbox = released(4);
    let before = sandbox.snapshot();
    sandbox.run(&["test-all"]).exits(0).says("2 cases (2 AC)");
    sandbox.run(&["bundle", "sum"]).exits(0).says_on_stderr("2 cases");
    assert!(sandbox.snapshot() == before);
    assert_stress_needs_the_update(&sandbox, "sum");
    // Its `generate` writes nothing, which used to leave the inputs to the description.
    sandbox
        .run(&["stress", "sum", "--max"])
        .exits(0)
        .says("reached: ")
        .says_on_stderr("brute = brute");
    assert_eq!(sandbox.read("cases/sum/.gitignore"), "/mine.in\n/mine.out\n");
}

#[test]
fn an_update_replaces_only_what_the_user_never_changed() {
    let sandbox = version_1();
    let (entry, own) = ("crates/contest/src/entry.rs", "crates/contest/src/lib.rs");
    sandbox.write(entry, sandbox.read(entry).replace('\n', "\r\n"));
    sandbox.append(own, "// mine\n");
    sandbox.append("crates/kit/src/lib.rs", "// mine\n");
    let old_worker = sandbox.read("crates/kit/src/worker.rs");
    sandbox
        .run(&["init", "--update"])
        .exits(0)
        .says_on_stderr(&format!("you changed {own}"))
        .says("crates/kit was not updated");
    assert!(sandbox.read(own).ends_with("// mine\n"));
    assert_eq!(sandbox.read(entry), std::fs::read_to_string(repository().join(entry)).unwrap());
    assert_eq!(sandbox.read("crates/kit/src/worker.rs"), old_worker);

    sandbox.edit("crates/kit/src/lib.rs", "// mine\n", "");
    sandbox.run(&["init", "--update"]).exits(0).says("in crates/kit");
    sandbox.run(&["init", "--update"]).exits(0).says("crates/kit is up to date");
    sandbox.run(&["stress", "a-simple-game", "--runs", "100"]).exits(0);
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::empty();
    sandbox.write_all(".", &[("README.md", "mine"), ("notes.txt", "")]);
    sandbox.run(&["init"]).exits(2).says_on_stderr("notes.txt");
    assert_eq!(sandbox.list(""), ["README.md", "notes.txt"]);
    std::fs::remove_file(sandbox.path("notes.txt")).unwrap();
    sandbox.run(&["init"]).exits(0).says_on_stderr("README.md");
    assert_eq!(sandbox.read("README.md"), "mine");
    let before = sandbox.snapshot();
    sandbox.run(&["init"]).exits(2).says_on_stderr("--update");
    sandbox.run(&["init", "--update"]).exits(0).says("up to date");
    assert_eq!(sandbox.snapshot(), before);
}
