//! Verdicts from made-up records, which covers figures that no test machine can produce at will.

use super::limits::{Circumstances, CloseCall, close_calls, deserves_second_run};
use super::*;
use crate::execute::{Excerpt, Run};
use gavel_build::plan::{Juror, Jury, Program, Settings};
use gavel_os::{Crash, Ending, Stop, Usage};
use gavel_text::units::{MIB, Time};
use gavel_workspace::Goal;
use gavel_workspace::config::{Config, Protocol};
use std::time::Duration;

fn usage(cpu_ms: u64, peak_mib: u64) -> Usage {
    let cpu = Duration::from_millis(cpu_ms);
    Usage { cpu, wall: cpu, peak_bytes: peak_mib * MIB, ..Usage::default() }
}

fn run(ending: Ending, stderr: &str) -> Run {
    Run {
        ending,
        stopped: None,
        usage: usage(1, 1),
        stdout: Vec::new(),
        stderr: Excerpt::of(stderr.as_bytes()),
    }
}

fn record(solution: Run) -> Record {
    Record { solution, output: Some(b"7\n".into()), dialogue: None, checker: None }
}

fn setup(protocol: Option<Protocol>) -> Setup {
    let program = Program::executable("program".as_ref());
    let checker = protocol.map(|protocol| Juror {
        program: program.clone(),
        terms: Terms {
            role: Role::Checker,
            protocol,
            args: Vec::new(),
            time: Time(Duration::from_secs(1)),
            dir: "".into(),
            is_kit: false,
            needs_answer: false,
            support: Vec::new(),
        },
    });
    let settings = Settings::of(&Config::default());
    Setup { solution: program, jury: Jury { checker, interactor: None }, settings }
}

fn outcome(step: Step) -> String {
    match step {
        Step::AskChecker => "ask".into(),
        Step::NextPass(input) => format!("again on {}", input.escape_ascii()),
        Step::Done(Grade { verdict, score: Some(score), .. }) => {
            format!("{} {score}", verdict.code())
        }
        Step::Done(grade) => grade.verdict.code().into(),
    }
}

#[test]
fn a_right_output_does_not_excuse_a_broken_limit() {
    let crash = |kind| Ending::Crash(kind, "any".into());
    for (ending, stopped, used, stderr, expected) in [
        (Ending::SUCCESS, None, usage(2000, 256), "", "AC"),
        (Ending::SUCCESS, None, usage(2001, 1), "", "TLE"),
        (Ending::SUCCESS, None, usage(1, 257), "", "MLE"),
        (Ending::SUCCESS, Some(Stop::Output), usage(1, 1), "", "OLE"),
        (Ending::Killed, Some(Stop::Idle), usage(0, 1), "", "TLE"),
        (Ending::Killed, Some(Stop::Memory), usage(1, 0), "", "MLE"),
        (Ending::Killed, None, usage(1, 1), "", "RE"),
        (Ending::Code(3), None, usage(1, 1), "memory allocation of 9 bytes failed", "RE"),
        (crash(Crash::Abort), None, usage(1, 1), "memory allocation of 9 bytes failed", "MLE"),
        (crash(Crash::StackOverflow), None, usage(1, 258), "", "RE"),
    ] {
        let solution = Run { stopped, usage: used, ..run(ending.clone(), stderr) };
        let step =
            grade(&setup(None), &record(solution), Answer::Text { first: b"7", others: &[] }, 1);
        assert_eq!(outcome(step), expected, "{ending} {stopped:?}");
    }
}

#[test]
fn passes_and_scores_follow_the_validator() {
    for (code, score, next, pass, goal, expected) in [
        (42, None, Some("5"), 1, None, "again on 5"),
        (42, None, Some("5"), 2, None, "ERROR"),
        (43, None, Some("5"), 1, None, "ERROR"),
        (43, None, None, 2, None, "WA"),
        (42, Some("12"), None, 1, Some(Goal::Min), "AC 12"),
        (43, Some("0"), None, 1, Some(Goal::Min), "WA"),
        (42, Some("12"), None, 1, None, "ERROR"),
        (42, None, None, 1, Some(Goal::Max), "ERROR"),
        (42, Some("nan"), None, 1, Some(Goal::Max), "ERROR"),
    ] {
        let mut setup = setup(Some(Protocol::Kattis));
        (setup.settings.passes, setup.settings.goal) = (2, goal);
        let mut record = record(run(Ending::SUCCESS, ""));
        assert_eq!(outcome(grade(&setup, &record, Answer::Unread, pass)), "ask");
        record.checker = Some(JurorRun {
            run: run(Ending::Code(code), ""),
            message: String::new(),
            score: score.map(String::from),
            next_input: next.map(Vec::from),
        });
        assert_eq!(outcome(grade(&setup, &record, Answer::Unread, pass)), expected);
    }
}

#[test]
fn only_load_or_a_scanner_earns_a_second_run() {
    let loaded = Circumstances { others_ran: true, ..Circumstances::default() };
    let scanned = Circumstances { may_be_scanned: true, ..Circumstances::default() };
    assert!(deserves_second_run(&Breach::Cpu, None, loaded));
    assert!(deserves_second_run(&Breach::Cpu, Some(Stop::Cpu), loaded));
    let slow = Circumstances { is_known_to_be_slow: true, ..loaded };
    assert!(!deserves_second_run(&Breach::Cpu, Some(Stop::Cpu), slow));
    assert!(!deserves_second_run(&Breach::Cpu, None, scanned));
    assert!(deserves_second_run(&Breach::Idle, Some(Stop::Idle), scanned));
    assert!(!deserves_second_run(&Breach::Idle, Some(Stop::Idle), loaded));
}

#[test]
fn a_scored_solution_may_use_its_time() {
    let mut settings = Settings::of(&Config::default());
    assert_eq!(close_calls(usage(1900, 1), &settings), [CloseCall::Time(0.95)]);
    settings.goal = Some(Goal::Max);
    assert_eq!(close_calls(usage(1900, 1), &settings), []);
}
