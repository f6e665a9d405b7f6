//! Boils a judged case down to what its report shows.

use super::section::without_ending;
use super::{View, case_flag, cause, diff, headline};
use crate::execute::{Record, Side, Transcript};
use crate::grade::findings::FirstRun;
use crate::grade::trace::Panic;
use crate::grade::{Breach, Cause, Judged};
use crate::results::{CaseResult, Remedy, Section};
use gavel_build::plan::Job;
use gavel_os::files::{self, portable};
use gavel_os::invocation::{program, shell_word};
use gavel_os::ui::{DIM, paint};
use gavel_os::{Ending, Usage};
use gavel_text as text;
use gavel_text::compare::split::lines;
use gavel_workspace::Verdict;
use gavel_workspace::cases::Data;
use std::borrow::Cow;
use std::ops::Range;

/// Of a long dialogue, this many lines from each end.
const DIALOGUE_LINES: usize = 8;
const SNIFFED_BYTES: usize = 64 << 10;

struct Writer<'a> {
    job: Job<'a>,
    view: View,
    texts: &'a CaseTexts<'a>,
    report: CaseResult,
    attachments: Vec<Attachment<'a>>,
}

/// The content of a case, as far as its report needs it.
#[derive(Default)]
pub struct CaseTexts<'a> {
    pub problem: &'a str,
    pub allows_other_answers: bool,
    /// As in [`CaseResult::rival`].
    pub rival: Option<&'a str>,
    pub input: Cow<'a, [u8]>,
    pub answer: Cow<'a, [u8]>,
}

/// Something that was too long to show, and belongs in a file.
pub(crate) struct Attachment<'a> {
    pub what: &'static str,
    pub file_name: String,
    pub content: Cow<'a, [u8]>,
}

/// A pass from an earlier run.
pub fn remembered(job: Job, usage: Usage) -> CaseResult {
    CaseResult {
        cached: true,
        close_call: cause::close_call(usage, &job.setup.settings),
        ..CaseResult::new(&job.case.name, Verdict::Accepted, usage, None)
    }
}

pub fn case<'a>(
    job: Job<'a>,
    judged: &'a Judged,
    texts: &'a CaseTexts,
    view: View,
) -> (CaseResult, Vec<Attachment<'a>>) {
    let verdict = judged.grade.verdict;
    let settings = &job.setup.settings;
    let mut report =
        CaseResult::new(&job.case.name, verdict, judged.usage, cause::message(job.setup, judged));
    if judged.pass > 1 && verdict.is_failure() {
        report.message = report.message.map(|message| format!("pass {}: {message}", judged.pass));
    }
    report.score = judged.grade.score;
    if !verdict.is_failure() {
        report.close_call = cause::close_call(judged.usage, settings);
    }
    let mut writer = Writer { job, view, texts, report, attachments: Vec::new() };
    if verdict.is_failure() || view.verbose {
        writer.add_input();
    }
    if let Some(record) =
        judged.record.as_ref().filter(|_| verdict != Verdict::Accepted || view.verbose)
    {
        writer.add_output(judged, record);
        writer.add_juror(judged, record);
        writer.add_stderr(record, judged.grade.cause == Cause::Breach(Breach::Crash));
    }
    if let Some(rival) = texts.rival {
        writer.leave_blame_open(rival);
    }
    (writer.report, writer.attachments)
}

impl<'a> Writer<'a> {
    fn add_input(&mut self) {
        let input = &self.texts.input;
        if let Data::File(path) = &self.job.case.input {
            self.report.input_path = Some(path.clone());
        }
        if self.report.verdict.is_failure() {
            self.report.hints.extend(encoding_hint(&input[..input.len().min(SNIFFED_BYTES)]));
        }
        self.report.evidence.push(Section::head(
            &title("input", &self.job.case.input),
            input,
            self.view,
        ));
    }

    fn add_output(&mut self, judged: &Judged, record: &'a Record) {
        let output = record.output.as_deref().unwrap_or_default();
        self.report.first_run = FirstRun {
            output_digest: judged.output_digest(),
            wrong_at: None,
            crashed: record.solution.ending != Ending::SUCCESS,
            stderr_bytes: record.solution.stderr.total_bytes,
        };
        if let Some(transcript) = record.dialogue.as_ref().and_then(|it| it.transcript.as_ref()) {
            return self.add_dialogue(transcript);
        }
        let missed_answer =
            judged.answer.as_ref().filter(|_| judged.grade.cause == Cause::Mismatch);
        if let Some(answer) = missed_answer {
            self.add_diff(answer, output);
            if !self.view.verbose {
                return;
            }
            self.report.evidence.push(Section::head("answer", answer, self.view));
        } else if output.is_empty() {
            return;
        }
        let is_endless = judged.grade.cause == Cause::Breach(Breach::Output);
        let section = match self.report.first_run.crashed {
            _ if is_endless => {
                Section::head("output", output, View { verbose: false, ..self.view })
            }
            true => Section::tail("output", output, self.view),
            false => Section::head("output", output, self.view),
        };
        // An endless output is not worth a file.
        if section.is_cut() && !is_endless {
            self.keep("output", "out", output.into());
        }
        self.report.evidence.push(section);
    }

    fn add_diff(&mut self, answer: &[u8], whole_output: &'a [u8]) {
        let rules = self.job.setup.settings.rules;
        let Some(mismatch) = rules.mismatch(answer, whole_output) else { return };
        let answer = rules.significant(answer);
        let output = rules.significant(whole_output);
        let headline = headline::describe(&rules, answer, output, mismatch);
        let diff = diff::render(
            &rules,
            answer,
            output,
            mismatch,
            headline.only_spacing,
            self.view.columns,
            self.texts.rival,
        );
        if self.texts.rival.is_none() {
            let may_be_other_answer = !output.is_empty()
                && (self.texts.allows_other_answers
                    || headline::may_be_other_answer(answer, output));
            let other_answer = may_be_other_answer.then_some(Remedy::OtherAnswer);
            self.report.is_mismatch = true;
            self.report.message = Some(headline.message);
            self.report.remedy = headline.settings.map(Remedy::Settings).or(other_answer);
            self.report.hints.extend(self.report.remedy.as_ref().map(|it| self.hint_of(it)));
        }
        self.report.evidence.push(diff.section);
        self.report.first_run.wrong_at =
            Some(mismatch.actual).filter(|_| whole_output.starts_with(output));
        if diff.cut && !self.view.verbose {
            self.keep("output", "out", whole_output.into());
        }
    }

    fn leave_blame_open(&mut self, rival: &str) {
        let rival = text::escape(rival);
        let of_checker = self.report.message.iter().flat_map(|it| ["\n", it]).collect::<String>();
        self.report.message = Some(format!(
            "the output differs from that of `{rival}`, and either solution may be wrong{of_checker}"
        ));
        self.report.rival = Some(rival);
    }

    fn hint_of(&self, remedy: &Remedy) -> String {
        let (problem, program) = (shell_word(self.texts.problem), program());
        match remedy {
            Remedy::Settings(settings) => {
                format!("if the statement allows that, run `{program} set {problem} {settings}`")
            }
            Remedy::OtherAnswer => format!(
                "if several answers are right, add this one with `{program} accept {problem} --also{}`, or run `{program} add-checker {problem}`",
                case_flag(&self.job.case.name)
            ),
        }
    }

    fn add_dialogue(&mut self, transcript: &Transcript) {
        let line = |(side, line): &(Side, Vec<u8>), width: usize| {
            format!(
                "{} {}",
                if *side == Side::Solution { ">" } else { "<" },
                text::clip(without_ending(line), width)
            )
        };
        let width = if self.view.verbose { usize::MAX } else { self.view.columns - 10 };
        let left_out = if self.view.verbose {
            0
        } else {
            transcript.len().saturating_sub(2 * DIALOGUE_LINES + 1)
        };
        let (start, rest) = transcript.split_at(transcript.len().min(DIALOGUE_LINES));
        let gap =
            (left_out > 0).then(|| paint(DIM, format!("… {} more", text::count(left_out, "line"))));
        let start = start.iter().map(|it| line(it, width));
        let mut lines: Vec<String> =
            start.chain(gap).chain(rest[left_out..].iter().map(|it| line(it, width))).collect();
        if lines.is_empty() {
            lines.push(paint(DIM, "(nothing was said)"));
        }
        if left_out > 0 || transcript.iter().any(|(_, line)| line.len() > width) {
            let whole: String = transcript.iter().map(|it| line(it, usize::MAX) + "\n").collect();
            self.keep("dialogue", "log", whole.into_bytes().into());
        }
        self.report
            .evidence
            .push(Section::new("dialogue, replayed (> solution, < interactor)", lines));
    }

    fn add_juror(&mut self, judged: &Judged, record: &Record) {
        let Cause::Ruled(role) = judged.grade.cause else { return };
        if let Some(answer) = &self.job.case.answer {
            let text = &self.texts.answer;
            if !text.is_empty() {
                self.report.evidence.push(Section::head(&title("answer", answer), text, self.view));
            }
        }
        let said =
            cause::juror(self.job.setup, record, role).map(|(_, run)| cause::juror_words(run));
        if let Some(said) = said.filter(|said| said.lines().count() > 1) {
            self.add_stream("message", "txt", said.as_bytes(), said.as_bytes());
        }
    }

    fn add_stderr(&mut self, record: &Record, is_crash: bool) {
        let whole = record.solution.stderr.bytes();
        if self.report.verdict == Verdict::RuntimeError
            && let Some(panic) = Panic::parse(&record.solution.stderr.last_words())
        {
            self.report
                .locations
                .push(panic.place.with_message(format!("panicked: {}", panic.message)));
            self.report.has_panicked = is_crash;
        }
        let is_advice = |line: &[u8]| line.starts_with(b"note: run with `RUST_BACKTRACE=1`");
        let shown: Vec<&[u8]> =
            lines(&whole).map(|(_, line)| line).filter(|line| !is_advice(line)).collect();
        let first = shown.iter().position(|line| !line.trim_ascii().is_empty());
        if let Some(first) = first {
            self.add_stream("stderr", "err", &shown[first..].concat(), &whole);
            if let Some(section) =
                self.report.evidence.last_mut().filter(|_| self.report.has_panicked)
            {
                section.repeated = panic_lines(&section.lines);
            }
        }
        if !record.solution.stderr.is_whole() {
            self.report.hints.push("of stderr, only the first 16 MiB and the end were kept".into());
        }
    }

    /// Its end, where a panic is.
    fn add_stream(&mut self, name: &'static str, extension: &str, shown: &[u8], whole: &[u8]) {
        let section = Section::tail(name, shown, self.view);
        if section.is_cut() {
            self.keep(name, extension, whole.to_vec().into());
        }
        self.report.evidence.push(section);
    }

    fn keep(&mut self, what: &'static str, extension: &str, content: Cow<'a, [u8]>) {
        let file_name = format!("{}.{extension}", file_stem(&self.job.case.name));
        self.attachments.push(Attachment { what, file_name, content });
    }
}

/// The place and the message of the first panic, with the empty line that Rust prints before them.
fn panic_lines(stderr: &[String]) -> Range<usize> {
    let Some(at) = stderr.iter().position(|line| line.contains(" panicked at ")) else {
        return 0..0;
    };
    let first = at - usize::from(at > 0 && stderr[at - 1].is_empty());
    first..stderr.len().min(at + 2)
}

fn title(what: &str, data: &Data) -> String {
    match data {
        Data::File(path) => format!("{what} ({})", text::escape(files::shown(path))),
        Data::Bytes(_) => what.to_owned(),
    }
}

/// An inline case's name is any text, so only a plain one is used as it is.
fn file_stem(case: &str) -> String {
    let plain = |character: &char| {
        character.is_ascii_lowercase() || character.is_ascii_digit() || "-_".contains(*character)
    };
    let kept: String = case.to_lowercase().chars().filter(plain).take(60).collect();
    if kept == case && !portable::is_device(case) {
        return kept;
    }
    format!("{kept}-{:08x}", xxhash_rust::xxh3::xxh3_64(case.as_bytes()) as u32)
}

fn encoding_hint(head: &[u8]) -> Option<String> {
    if text::is_utf16(head) {
        return Some("the input is UTF-16, which a judge would not send; save it as UTF-8".into());
    }
    let oddities = [
        (head.starts_with(text::BOM), "a byte-order mark"),
        (head.windows(2).any(|pair| pair == b"\r\n"), "CRLF line ends"),
    ];
    let found: Vec<&str> = oddities.iter().filter(|it| it.0).map(|it| it.1).collect();
    (!found.is_empty()).then(|| {
        format!("the input has {}, and reaches the solution byte for byte", found.join(" and "))
    })
}
