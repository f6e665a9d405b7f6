//! Hundreds or thousands of problems, of which none or one has changed.

use super::lab::Lab;
use super::timing::{Target, first_line_and_end, race, report, time};
use anyhow::Result;
use std::cell::Cell;
use std::ops::Range;
use std::process::Command;

const PROBLEMS: usize = 300;
const FIRST: &str = "p0000";
const WITHOUT_THE_HARNESS: &str = "--exclude gavel-* --exclude harness --exclude xtask";

/// Adds problems of ten cases each, as copies of one that `new` made.
pub fn fill(lab: &Lab, numbers: Range<usize>) -> Result<()> {
    for name in numbers.map(|number| format!("p{number:04}")) {
        if name == FIRST {
            lab.sum_problem(FIRST, 10)?;
            continue;
        }
        for file in [
            "crates/p0000/Cargo.toml",
            "crates/p0000/src/lib.rs",
            "crates/p0000/src/main.rs",
            "cases/p0000/problem.toml",
        ] {
            lab.write(file.replace(FIRST, &name), lab.read(file)?.replace(FIRST, &name))?;
        }
        lab.sum_cases(&name, 10)?;
    }
    Ok(())
}

pub fn beside_cargo(lab: &Lab) -> Result<bool> {
    fill(lab, 0..PROBLEMS)?;
    // Checking the harness too would only make cargo's side slower.
    let build_all =
        || time(&mut lab.cargo(&format!("build --release --workspace {WITHOUT_THE_HARNESS}")));
    let test_all = || time(&mut lab.xtask("test-all"));
    time(&mut lab.cargo("update --workspace"))?;
    std::fs::remove_dir_all(lab.path("target/gavel"))?;
    let [first, ours] = first_line_and_end(&mut lab.xtask("test-all"))?;
    let theirs = build_all()?;
    let each = disk_mib(lab) / PROBLEMS as f64;
    let prompt = report(
        "the first verdict of 300 new problems",
        "the last",
        [first, ours],
        Target::Within(0.1),
    );
    println!(
        "300 new problems: {ours:.0} s and {each:.1} MiB of target/ each; cargo build: {theirs:.0} s"
    );
    let unchanged = report(
        "300 unchanged problems",
        "cargo build",
        race(11, test_all, build_all)?,
        Target::Within(3.0),
    );

    let editor = Editor::new(lab, "p0150")?;
    let times = race(
        11,
        || editor.edit_and_time(lab.xtask("test p0150")),
        || editor.edit_and_time(lab.cargo("build --release -p p0150")),
    )?;
    Ok(report("one edit among 300", "cargo build -p", times, Target::Within(2.0))
        && unchanged
        && prompt)
}

pub fn edit_among_many(lab: &Lab) -> Result<bool> {
    let large = lab.users_workspace()?;
    let small = lab.users_workspace()?;
    for (workspace, problems) in [(&large, 2000), (&small, 3)] {
        fill(workspace, 0..problems)?;
        time(&mut workspace.cargo("update --workspace"))?;
        time(&mut workspace.harness("test p0001"))?;
    }
    let among_many = Editor::new(&large, "p0001")?;
    let among_few = Editor::new(&small, "p0001")?;
    let times = race(
        21,
        || among_many.edit_and_time(large.harness("test p0001")),
        || among_few.edit_and_time(small.harness("test p0001")),
    )?;
    Ok(report("one edit among 2,000", "among three", times, Target::Within(1.25)))
}

/// Changes a solution's code anew each time.
struct Editor<'a> {
    lab: &'a Lab,
    path: String,
    source: String,
    edits: Cell<u32>,
}

impl<'a> Editor<'a> {
    fn new(lab: &'a Lab, problem: &str) -> Result<Self> {
        let path = format!("crates/{problem}/src/lib.rs");
        Ok(Self { lab, source: lab.read(&path)?, path, edits: Cell::new(0) })
    }

    fn edit_and_time(&self, mut command: Command) -> Result<f64> {
        self.edits.set(self.edits.get() + 1);
        let check = format!("assert_ne!(n, {});\n    Ok(())", 100 + self.edits.get());
        self.lab.write(&self.path, self.source.replace("Ok(())", &check))?;
        time(&mut command)
    }
}

fn disk_mib(lab: &Lab) -> f64 {
    let entries = walkdir::WalkDir::new(lab.path("target/gavel")).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let bytes: u64 = files.filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
    bytes as f64 / f64::from(1 << 20)
}
