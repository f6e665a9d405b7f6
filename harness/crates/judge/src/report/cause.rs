//! Says why a case got its verdict.

use crate::execute::{JurorRun, Record, Run};
use crate::grade::limits::{CloseCall, close_calls};
use crate::grade::{Breach, Cause, Fault, Judged};
use crate::protocol::ahc;
use gavel_build::plan::{Settings, Setup, Terms};
use gavel_os::{self as os, Crash, Ending, Usage};
use gavel_text as text;
use gavel_text::units::{about_size, about_time};
use gavel_workspace::config::Protocol;
use gavel_workspace::{Role, Verdict};

/// This much that was never read means a full pipe, not a forgotten flush.
const FULL_PIPE_BYTES: usize = 4096;

/// `None` for a plain pass, and for a mismatch, which `headline` words.
pub fn message(setup: &Setup, judged: &Judged) -> Option<String> {
    let (record, settings) = match (&judged.grade.cause, &judged.record) {
        (Cause::Trouble(reason), _) => return Some(reason.clone()),
        (_, record) => (record.as_ref()?, &setup.settings),
    };
    Some(match &judged.grade.cause {
        Cause::Plain | Cause::Mismatch | Cause::Trouble(_) => return None,
        Cause::OtherAnswer => "it matches an accepted output".into(),
        Cause::Breach(breach) => describe_breach(breach, record, settings),
        Cause::NoOutputFile => {
            let name = settings.output_file.as_ref().map_or("", |name| &name.0);
            format!("it did not write {name}; `contest::main_with_files` in src/main.rs does that")
        }
        Cause::Utf16Answer => "the answer file is UTF-16; save it as UTF-8".into(),
        Cause::Surplus => {
            let surplus = record.dialogue.as_ref()?.unread_by_interactor.trim_ascii();
            format!("interactor: expected nothing more, found `{}`", text::clip(surplus, 40))
        }
        Cause::Ruled(role) => {
            let (terms, run) = juror(setup, record, *role)?;
            let summary = juror_summary(terms, run);
            match judged.grade.verdict {
                Verdict::Accepted => summary?,
                _ => format!(
                    "{}: {}",
                    role.name(),
                    summary.unwrap_or("rejected without a message".into())
                ),
            }
        }
        Cause::Fault(role, fault) => {
            let (terms, run) = juror(setup, record, *role)?;
            format!("the {} {}", role.name(), describe_fault(fault, terms, run, settings))
        }
    })
}

pub fn juror<'a>(
    setup: &'a Setup,
    record: &'a Record,
    role: Role,
) -> Option<(&'a Terms, &'a JurorRun)> {
    match role {
        Role::Interactor => {
            Some((&setup.jury.interactor.as_ref()?.terms, &record.dialogue.as_ref()?.interactor))
        }
        _ => Some((&setup.jury.checker.as_ref()?.terms, record.checker.as_ref()?)),
    }
}

/// The first line of what a juror said that is more than its score.
fn juror_summary(terms: &Terms, juror: &JurorRun) -> Option<String> {
    let said = juror_words(juror);
    let line = match terms.protocol {
        Protocol::Ahc if said.contains("panicked at ") => return Some(crash_cause(&juror.run)),
        Protocol::Ahc => ahc::reasons(&said).next(),
        _ => said.lines().next(),
    };
    line.map(|line| text::clip(line, 200))
}

/// All that a juror said, wherever it put it.
pub fn juror_words(juror: &JurorRun) -> String {
    let printed = String::from_utf8_lossy(&juror.run.stdout);
    format!("{}{}{printed}", juror.message.trim_start(), juror.run.stderr.text()).trim().to_owned()
}

fn describe_breach(breach: &Breach, record: &Record, settings: &Settings) -> String {
    let run = &record.solution;
    let usage = record.solution.usage;
    let time_limit = settings.time_limit;
    let memory_limit = settings.memory_limit;
    match breach {
        Breach::StackOverflow => {
            format!(
                "stack overflow: the stack holds at most {}",
                about_size(settings.stops.stack_bytes)
            )
        }
        Breach::Memory => format!(
            "reached {} of memory; the limit is {memory_limit}",
            about_size(usage.peak_bytes)
        ),
        Breach::Allocation(words) => {
            format!("{}; the limit is {memory_limit}", text::clip(words, 100))
        }
        Breach::Output => format!("printed more than the limit of {}", settings.output_limit),
        Breach::Cpu => {
            let how = if run.ending == Ending::Killed { "stopped after" } else { "took" };
            format!("{how} {} of CPU time; the limit is {time_limit}", about_time(usage.cpu))
        }
        Breach::Idle => {
            let advice = match &record.dialogue {
                None => "",
                Some(dialogue) if dialogue.unread_by_solution.len() >= FULL_PIPE_BYTES => {
                    "; it did not read the replies, so the pipes filled up"
                }
                Some(_) => {
                    "; both sides were waiting, so flush the output after every question, and do not use `#[fastout]`"
                }
            };
            let wall = about_time(usage.wall);
            let cpu = about_time(usage.cpu);
            format!(
                "idle: stopped by the wall-clock limit after {wall}, with only {cpu} of CPU time{advice}"
            )
        }
        Breach::Crash => crash_cause(run) + &stack_hint(run, settings).unwrap_or_default(),
    }
}

/// In C and C++, a stack overflow looks like any other stray access.
fn stack_hint(run: &Run, settings: &Settings) -> Option<String> {
    let cap = os::main_stack_cap().filter(|&cap| cap < settings.stops.stack_bytes)?;
    matches!(run.ending, Ending::Crash(Crash::AccessViolation, _)).then(|| {
        format!(
            "; `ulimit -s` caps the stack at {}, so for deep recursion try a new shell",
            about_size(cap)
        )
    })
}

fn describe_fault(fault: &Fault, terms: &Terms, juror: &JurorRun, settings: &Settings) -> String {
    let ending = &juror.run.ending;
    let what = match fault {
        Fault::Crashed | Fault::BadAnswer if terms.is_kit => return crash_cause(&juror.run),
        Fault::TooSlow => format!("did not finish within {}", terms.time),
        Fault::OutOfMemory => "ran out of memory".into(),
        Fault::Flooded => "printed without end".into(),
        Fault::Dismissed => "was stopped".into(),
        Fault::Crashed if matches!(ending, Ending::Code(_)) => format!("crashed and {ending}"),
        Fault::Crashed => ending.to_string(),
        Fault::BadAnswer => format!("{ending}: it blames the input, the answer or itself"),
        Fault::UnknownCode if terms.protocol == Protocol::Kattis => {
            format!("{ending}; under kattis 42 accepts and 43 rejects")
        }
        Fault::UnknownCode => format!("{ending}; under testlib 0 accepts, and 1 or 2 rejects"),
        Fault::NoScore if terms.is_kit => {
            "gave no score; call `kit::score` before it accepts".into()
        }
        Fault::NoScore => "gave no score".into(),
        Fault::BadScore(text) => format!(
            "gave the score `{}`, which is not a finite number",
            text::clip(text.trim(), 40)
        ),
        Fault::UnwantedScore => {
            "gave a score; set score = \"max\" or \"min\" in problem.toml to count it".into()
        }
        Fault::PassAfterRejecting => "rejected the output, and still asked for another pass".into(),
        Fault::TooManyPasses => format!(
            "asked for pass {}; if the problem has that many, set `passes` in problem.toml",
            settings.passes + 1
        ),
    };
    format!("{what}\n{}", text::clip_lines(&juror_words(juror), 20))
}

/// A panic's place and message, or else the ending with the last words on stderr.
pub fn crash_cause(run: &Run) -> String {
    let stderr = run.stderr.last_words();
    if let Some(at) = stderr.find("panicked at ") {
        let root = format!(
            "{}{}",
            std::env::current_dir().unwrap_or_default().display(),
            std::path::MAIN_SEPARATOR
        );
        let mut lines = stderr[at..].lines();
        let place = lines.next().unwrap_or_default().replace(&root, "").replace('\\', "/");
        return format!(
            "{} {}",
            text::clip(place, 200),
            text::clip(lines.next().unwrap_or_default(), 200)
        );
    }
    match stderr.lines().rfind(|line| !line.trim().is_empty()) {
        Some(last) => format!("{}: {}", run.ending, text::clip(last, 200)),
        None => run.ending.to_string(),
    }
}

/// A warning for a pass that a slower judge might not repeat.
pub fn close_call(usage: Usage, settings: &Settings) -> Option<String> {
    let describe = |call: CloseCall| match call {
        CloseCall::Time(share) => format!("{:.0}% of the time limit", share * 100.0),
        CloseCall::Memory(share) => format!("{:.0}% of the memory limit", share * 100.0),
        CloseCall::WallClock => {
            let wall = about_time(usage.wall);
            format!("{wall} of wall clock, which is TLE on AtCoder and some other judges")
        }
    };
    let calls: Vec<String> = close_calls(usage, settings).into_iter().map(describe).collect();
    (!calls.is_empty()).then(|| format!("close call: used {}", calls.join(" and ")))
}
