//! The manual's examples, run as they are printed.

use crate::sandbox::{Sandbox, repository};
use std::process::Command;

fn follow(page: &str) {
    let sandbox = Sandbox::new();
    for name in ["puzzle", "a-simple-game", "palindromic-matrix"] {
        sandbox.copy(&format!("crates/{name}"));
        sandbox.copy(&format!("cases/{name}"));
    }
    let (text, mut commands) = (std::fs::read_to_string(repository().join(page)).unwrap(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        let (fence, content) = block.split_once('\n').unwrap();
        if let Some((_, path)) = fence.split_once(' ') {
            sandbox.write(path, content);
        }
        for step in format!("\n{content}").split("\n$ ").skip(1).filter(|_| fence == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!(
                "gavel() {{ \"$0\" \"$@\"; }}; exec 2>&1; {}",
                command.replace("cargo xtask", "gavel")
            );
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_gavel")]).current_dir(&sandbox.root);
            sandbox.compiler.give_to(&mut shell);
            let output =
                shell.env_remove("CARGO_TARGET_DIR").env("NO_COLOR", "1").output().unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            // This note depends on the toolchains that are installed.
            let printed: Vec<&str> = printed
                .lines()
                .filter(|line| !(line.starts_with("note:") && line.contains(" has Rust ")))
                .collect();
            let shown = shown.replace("cargo xtask", "gavel");
            // A step that only prepares an example is shown without its output.
            if !shown.trim().is_empty() {
                assert_eq!(
                    without_figures(&printed.join("\n")),
                    without_figures(&shown),
                    "{page}: {command}"
                );
            }
            let code = command.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
            assert_eq!(output.status.code(), Some(code), "{page}: {command}: {printed:?}");
            commands += 1;
        }
    }
    assert!(commands > 0);
}

/// The words of `text`, less the times, sizes and rates that differ from run to run.
fn without_figures(text: &str) -> String {
    let words: Vec<&str> =
        text.split([' ', '\n', ',', ':', '(', ')']).filter(|it| !it.is_empty()).collect();
    let is_unit =
        |at: usize| words.get(at).is_some_and(|it| ["ms", "s", "KiB", "MiB"].contains(it));
    let is_field =
        |at: usize| words.get(at).is_some_and(|it| it.ends_with("_ms\"") || it.ends_with("_kib\""));
    let measured = |at: usize| {
        is_unit(at) || is_unit(at + 1) || is_field(at.wrapping_sub(1)) || words[at].ends_with("/s")
    };
    (0..words.len()).filter(|&at| !measured(at)).map(|at| words[at]).collect::<Vec<_>>().join(" ")
}

macro_rules! pages {
    ($($name:ident: $page:literal,)*) => {$(
        #[test]
        fn $name() {
            follow($page);
        }
    )*};
}

pages! {
    readme: "README.md",
    adding_a_problem: "docs/adding-a-problem.md",
    bundle: "docs/bundle.md",
    checkers: "docs/checkers.md",
    commands: "docs/commands.md",
    contest: "docs/contest.md",
    input_format: "docs/input-format.md",


    failures: "docs/failures.md",
    scores: "docs/scores.md",
    solutions: "docs/solutions.md",
    stress: "docs/stress.md",

}
