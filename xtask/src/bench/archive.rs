//! Hundreds of problems, of which none or one has changed.

use super::lab::Lab;
use super::timing::{Target, race, report, time};
use anyhow::Result;
use std::cell::Cell;
use std::ops::Range;

const PROBLEMS: usize = 300;
const FIRST: &str = "p0000";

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
        || time(&mut lab.cargo("build --release --workspace --exclude harness --exclude xtask"));
    let test_all = || time(&mut lab.xtask("test-all"));
    let before = disk_mib(lab);
    let [ours, theirs] = race(1, test_all, build_all)?;
    let each = (disk_mib(lab) - before) / PROBLEMS as f64;
    println!(
        "300 new problems: {ours:.0} s and {each:.1} MiB of target/ each; cargo build: {theirs:.0} s"
    );
    let unchanged = report(
        "300 unchanged problems",
        "cargo build",
        race(11, test_all, build_all)?,
        Target::Within(3.0),
    );

    let (path, edits) = ("crates/p0150/src/lib.rs", Cell::new(0));
    let source = lab.read(path)?;
    let edit = || {
        edits.set(edits.get() + 1);
        let check = format!("assert_ne!(n, {});\n    Ok(())", 100 + edits.get());
        lab.write(path, source.replace("Ok(())", &check))
    };
    let times = race(
        11,
        || edit().and_then(|()| time(&mut lab.xtask("test p0150"))),
        || edit().and_then(|()| time(&mut lab.cargo("build --release -p p0150"))),
    )?;
    Ok(report("one edit among 300", "cargo build -p", times, Target::Within(2.0)) && unchanged)
}

/// What the harness keeps. Cargo links each binary under two names, and one of them counts.
fn disk_mib(lab: &Lab) -> f64 {
    let entries = walkdir::WalkDir::new(lab.path("target/gavel")).into_iter().flatten();
    let second_name = |path: &std::path::Path| {
        path.with_extension("d").exists()
            && path.parent().is_some_and(|dir| dir.ends_with("release"))
    };
    let files = entries.filter(|entry| entry.file_type().is_file() && !second_name(entry.path()));
    let bytes: u64 = files.filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
    bytes as f64 / f64::from(1 << 20)
}
