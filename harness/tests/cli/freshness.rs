//! However a dependency is declared or built, a change of it reaches the next verdict.

use crate::sandbox::{Run, Sandbox};
use std::process::Command;

const PRINT_WORD: &str = "write!(writer, \"{}\", words::WORD)?;";
const OLD: &str = "pub const WORD: &str = \"old\";";

/// `edit` makes the solution print `new`.
#[track_caller]
fn sees_the_change(sandbox: &Sandbox, edit: impl FnOnce()) {
    sandbox.judge("p").has("a", "AC", "");
    edit();
    sandbox.judge("p").has("a", "WA", "got `new`");
}

fn with_library(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(PRINT_WORD, "", "old");
    sandbox.library("words", "", files);
    sandbox
}

#[test]
fn an_edit_in_a_submodule_of_an_inherited_library() {
    let sandbox = with_library(&[
        ("lib.rs", "mod a; pub use a::b::*;"),
        ("a.rs", "pub mod b;"),
        ("a/b.rs", OLD),
    ]);
    sandbox.append("Cargo.toml", "\n[workspace.dependencies]\nwords = { path = 'crates/words' }\n");
    sandbox.depend("p", "words.workspace = true");
    sees_the_change(&sandbox, || sandbox.edit("crates/words/src/a/b.rs", "old", "new"));
}

#[test]
fn an_edit_in_a_patch() {
    let sandbox = with_library(&[("lib.rs", OLD)]);
    sandbox.edit(
        "crates/words/Cargo.toml",
        "'words'\nversion = '0.1.0'",
        "'glob'\nversion = '0.3.99'",
    );
    sandbox.append("Cargo.toml", "\n[patch.crates-io]\nglob = { path = 'crates/words' }\n");
    sandbox.depend("p", "words = { package = 'glob', version = '0.3.99' }");
    sees_the_change(&sandbox, || sandbox.edit("crates/words/src/lib.rs", "old", "new"));
}

#[cfg(unix)]
#[test]
fn an_update_of_a_git_dependency() {
    let sandbox = with_library(&[("lib.rs", OLD)]);
    let repository = sandbox.temp_dir().join("words");
    std::fs::rename(sandbox.path("crates/words"), &repository).unwrap();
    sandbox.depend("p", &format!("words = {{ git = 'file://{}' }}", repository.display()));
    // Cargo keeps its clones in its home, which must not be the real one.
    let run = |mut command: Command| {
        command.current_dir(&sandbox.root).env("CARGO_HOME", sandbox.temp_dir().join("home"));
        command.env_remove("CARGO_NET_OFFLINE").env_remove("CARGO_TARGET_DIR");
        Run::of(&mut command, "")
    };
    let commit = |word: &str| {
        std::fs::write(repository.join("src/lib.rs"), OLD.replace("old", word)).unwrap();
        let git = "git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t";
        sandbox.shell(&format!("cd '{}' && {git}", repository.display())).exits(0);
    };
    commit("old");
    run(sandbox.command(&["test", "p"])).exits(0);
    commit("new");
    run(sandbox.command(&["test", "p", "--no-cache"])).exits(0);
    let mut update = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    update.arg("update").stdin(std::process::Stdio::piped());
    run(update).exits(0);
    run(sandbox.command(&["test", "p"])).exits(1).says("got `new`");
}

#[test]
fn two_workspaces_share_a_target_dir() {
    let sandboxes =
        [with_library(&[("lib.rs", OLD)]), with_library(&[("lib.rs", &OLD.replace("old", "new"))])];
    let shared = sandboxes[0].temp_dir().join("shared");
    sandboxes.iter().for_each(|sandbox| sandbox.depend("p", "words = { path = '../words' }"));
    for (index, code) in [(0, 0), (1, 1), (0, 0)] {
        let mut test = sandboxes[index].command(&["test", "p", "--no-second-look"]);
        Run::of(test.env("CARGO_TARGET_DIR", &shared), "").exits(code);
    }
}

#[test]
fn whatever_a_build_script_watches() {
    let script = "fn main() {
        println!(\"cargo:rerun-if-changed=../../data\");
        println!(\"cargo:rerun-if-env-changed=GIVEN\");
        let found = if std::fs::exists(\"../../data/b\").unwrap() { \"new\" } else { \"old\" };
        println!(\"cargo:rustc-env=WORD={}\", std::env::var(\"GIVEN\").unwrap_or(found.into()));
    }";
    let sandbox = with_library(&[
        ("lib.rs", "pub const WORD: &str = env!(\"WORD\");"),
        ("../build.rs", script),
    ]);
    sandbox.depend("p", "words = { path = '../words' }");
    sandbox.write("data/a", "");
    sees_the_change(&sandbox, || sandbox.write("data/b", ""));
    Run::of(sandbox.command(&["test", "p"]).env("GIVEN", "old"), "").exits(0);
}

#[test]
fn flags_in_an_included_config() {
    let sandbox = Sandbox::with(
        "write!(writer, \"{}\", if cfg!(local) { \"new\" } else { \"old\" })?;",
        "",
        "old",
    );
    sandbox.write(".cargo/config.toml", "include = ['mine.toml']");
    sandbox.write(".cargo/mine.toml", "build.rustflags = ['--cfg', 'local']");
    // An older cargo ignores `include`, and its own build is the measure.
    let with_flags = sandbox.cargo(&["run", "-q", "-p", "p"]).exits(0).out;
    sandbox.write(".cargo/mine.toml", "");
    sandbox.judge("p").has("a", "AC", "");
    sandbox.write(".cargo/mine.toml", "build.rustflags = ['--cfg', 'local']");
    sandbox.case("p", "a", "", with_flags);
    sandbox.judge("p").has("a", "AC", "");
}

#[test]
fn a_lock_file_in_another_place_is_left_alone() {
    let sandbox = Sandbox::with(crate::sandbox::ECHO, "1", "1");
    let lock = sandbox.read("Cargo.lock");
    sandbox.write("locks/Cargo.lock", &lock);
    sandbox.write(".cargo/config.toml", "resolver.lockfile-path = 'locks/Cargo.lock'");
    sandbox.run(&["bundle", "p"]).exits(0);
    assert_eq!(sandbox.read("locks/Cargo.lock"), lock);
}

#[test]
fn another_build_of_gavel_trusts_no_pass() {
    let sandbox = Sandbox::with(crate::sandbox::ECHO, "1", "1");
    sandbox.run(&["test-all"]).exits(0);
    sandbox.run(&["test-all"]).exits(0).says("1 cached");
    let other = sandbox.temp_dir().join("gavel").with_extension(std::env::consts::EXE_EXTENSION);
    std::fs::copy(env!("CARGO_BIN_EXE_gavel"), &other).unwrap();
    std::fs::File::options()
        .write(true)
        .open(&other)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    let mut command = Command::new(other);
    command.args(["test-all"]).current_dir(&sandbox.root).env_remove("CARGO_TARGET_DIR");
    // A process that another test forks can hold the new file open for a moment.
    let mut output = None;
    assert!(crate::sandbox::eventually(|| {
        output = command.output().ok();
        output.is_some()
    }));
    let said = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(said.contains("ok: ") && !said.contains("cached"), "{said}");
}
