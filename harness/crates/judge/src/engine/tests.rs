//! Which passes are remembered, and when a quick build may give the verdict.

use super::passes::Passes;
use super::quick_build::is_conclusive;
use crate::grade::{Breach, Cause, Grade, Judged};
use crate::results::CaseResult;
use gavel_build::plan::{Jury, Program, Settings, Setup};
use gavel_os::Usage;
use gavel_text::units::MIB;
use gavel_workspace::Verdict;
use gavel_workspace::config::Config;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

fn usage(cpu_ms: u64, peak_mib: u64) -> Usage {
    let cpu = Duration::from_millis(cpu_ms);
    Usage { cpu, wall: cpu, peak_bytes: peak_mib * MIB, ..Usage::default() }
}

struct Cache {
    setup: Setup,
    dir: tempfile::TempDir,
}

impl Cache {
    /// It knows a pass for each of the keys 1 and 2.
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("program"), "code").unwrap();
        let solution = Program::executable(&dir.path().join("program"));
        let jury = Jury { checker: None, interactor: None };
        let setup = Setup { solution, jury, settings: Settings::of(&Config::default()) };
        let cache = Self { setup, dir };
        cache.finish(cache.open(), &[1, 2], true);
        cache
    }

    fn path(&self) -> PathBuf {
        self.dir.path().join("passes")
    }

    fn open(&self) -> Passes {
        Passes::open(self.path(), &self.setup)
    }

    fn finish(&self, passes: Passes, passed: &[u128], covers_all_cases: bool) {
        passed.iter().for_each(|&key| passes.confirm(key, usage(7, 3)));
        passes.close(&self.setup, &[result(Verdict::Accepted)], covers_all_cases);
    }

    fn known(&self) -> Vec<u128> {
        let passes = self.open();
        (1..=3).filter(|&key| passes.recall(key).is_some()).collect()
    }
}

fn result(verdict: Verdict) -> CaseResult {
    CaseResult::new("a", verdict, Usage::default(), None)
}

#[test]
fn a_run_of_some_cases_adds_its_passes_and_a_run_of_all_replaces_them() {
    let cache = Cache::new();
    let recalled = cache.open().recall(1).unwrap();
    assert_eq!((recalled.cpu, recalled.peak_bytes), (Duration::from_millis(7), 3 * MIB));
    cache.finish(cache.open(), &[3], false);
    assert_eq!(cache.known(), [1, 2, 3]);
    cache.finish(cache.open(), &[2], true);
    assert_eq!(cache.known(), [2]);
}

#[test]
fn a_failure_without_the_cache_removes_what_it_remembers() {
    let cache = Cache::new();
    cache.finish(Passes::bypass(cache.path()), &[3], true);
    assert_eq!(cache.known(), [1, 2]);
    Passes::bypass(cache.path()).close(&cache.setup, &[result(Verdict::WrongAnswer)], false);
    assert!(cache.known().is_empty());
}

#[test]
fn nothing_is_remembered_of_a_program_that_changed_during_the_run() {
    let cache = Cache::new();
    let passes = cache.open();
    fs::write(cache.dir.path().join("program"), "other code").unwrap();
    cache.finish(passes, &[3], false);
    assert_eq!(cache.known(), [1, 2]);
}

#[test]
fn a_damaged_file_remembers_nothing() {
    let cache = Cache::new();
    let mut bytes = fs::read(cache.path()).unwrap();
    bytes.pop();
    fs::write(cache.path(), bytes).unwrap();
    assert!(cache.known().is_empty());
}

#[test]
fn a_quick_build_decides_only_what_the_full_build_would_repeat() {
    let decides = |verdict, cause, usage| {
        let grade = Grade::new(verdict, cause);
        let judged = Judged { grade, usage, pass: 1, record: None, answer: None };
        is_conclusive(&judged, &Settings::of(&Config::default()))
    };
    assert!(decides(Verdict::Accepted, Cause::Plain, usage(1, 2)));
    assert!(decides(Verdict::WrongAnswer, Cause::Mismatch, usage(1, 2)));
    assert!(decides(Verdict::RuntimeError, Cause::Breach(Breach::Crash), usage(1, 2)));
    assert!(!decides(Verdict::Accepted, Cause::Plain, usage(100, 2)));
    assert!(!decides(Verdict::Accepted, Cause::Plain, usage(1, 100)));
    assert!(!decides(Verdict::RuntimeError, Cause::Breach(Breach::StackOverflow), usage(1, 2)));
}
