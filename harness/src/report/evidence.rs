//! Boils an outcome down to what a report shows, so that outputs are not held until the end.

use super::{diff, headline};
use crate::compare::split::lines;
use crate::judge::{CaseReport, Outcome, Section, Verdict};
use crate::run::Excerpt;
use crate::run::dialogue::Transcript;
use crate::ui::{DIM, paint};
use crate::workspace::cases::{Case, Data};
use crate::workspace::config::Config;
use crate::workspace::units::about_size;
use crate::{files, text};
use std::io::Read;
use std::path::Path;

const SHOWN_LINES: usize = 12;
const LINE_BYTES: usize = 110;
const HEAD_BYTES: u64 = 64 << 10;

/// An output that cannot be shown whole is kept in `keep_in`.
pub fn report(case: &Case, outcome: Outcome, config: &Config, keep_in: &Path) -> CaseReport {
    let mut report =
        CaseReport::new(&case.name, outcome.verdict, outcome.usage, outcome.message.clone());
    if outcome.verdict == Verdict::Accepted {
        return report;
    }
    let mut output_was_cut = false;
    if outcome.verdict.is_failure() {
        let (section, head) = data_section("input", &case.input);
        report.hints.extend(encoding_hint(&head));
        report.evidence.push(section);
    }
    if let Some(answer) = &outcome.missed_answer {
        let rules = config.rules();
        if let Some(mismatch) = rules.mismatch(answer, &outcome.output) {
            let (answer, output) = (rules.significant(answer), rules.significant(&outcome.output));
            let headline = headline::describe(&rules, answer, output, mismatch);
            let diff = diff::render(&rules, answer, output, mismatch, headline.only_spacing);
            report.message = Some(headline.message);
            report.hints.extend(headline.hint);
            report.evidence.push(diff.section);
            output_was_cut = diff.cut;
        }
    } else if let Some(transcript) = &outcome.transcript {
        report.evidence.push(dialogue_section(transcript));
    } else if !outcome.output.is_empty() {
        let (section, cut) = head_section("output", &outcome.output, outcome.output.len() as u64);
        report.evidence.push(section);
        // An endless output is not worth a file.
        output_was_cut = cut && outcome.verdict != Verdict::OutputLimit;
    }
    if let (Some(ruling), Verdict::WrongAnswer) = (&outcome.ruling, outcome.verdict) {
        report.evidence.extend(case.answer.iter().map(|answer| data_section("answer", answer).0));
        if ruling.said.text().lines().count() > 1 {
            report.evidence.push(stream_section("message", &ruling.said));
        }
    }
    if outcome.stderr.total_bytes > 0 {
        report.evidence.push(stream_section("stderr", &outcome.stderr));
    }
    if output_was_cut {
        let path = keep_in.join(file_name(&case.name));
        report.hints.push(match files::replace(&path, &outcome.output) {
            Ok(()) => format!("the full output is kept in {}", short_path(&path)),
            Err(error) => format!("the full output is lost: {error:#}"),
        });
    }
    report
}

fn short_path(path: &Path) -> String {
    files::relative(path, &std::env::current_dir().unwrap_or_default())
}

/// An inline case's name is any text, so only a plain one is used as it is.
fn file_name(case: &str) -> String {
    let plain = |character: &char| character.is_ascii_alphanumeric() || "-_".contains(*character);
    let kept: String = case.chars().filter(plain).take(100).collect();
    if kept == case {
        return format!("{case}.out");
    }
    format!("{kept}.{:08x}.out", xxhash_rust::xxh3::xxh3_64(case.as_bytes()) as u32)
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

/// Also returns the first bytes of the data.
fn data_section(title: &str, data: &Data) -> (Section, Vec<u8>) {
    let mut head = Vec::new();
    let read = data.open().and_then(|file| {
        (&file).take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(file.metadata()?.len())
    });
    let (mut section, _) = head_section(title, &head, read.unwrap_or(0));
    if let Data::File(path) = data {
        section.title += &format!(" ({})", text::escape(path.as_os_str().as_encoded_bytes()));
    }
    (section, head)
}

/// The first lines of a text, and whether that left anything out.
fn head_section(title: &str, head: &[u8], total_bytes: u64) -> (Section, bool) {
    let first = || lines(head).take(SHOWN_LINES).map(|(_, line)| line);
    let mut shown: Vec<String> = first().map(show_line).collect();
    let shown_bytes: usize = first().map(|line| line.len().min(LINE_BYTES)).sum();
    let left_out = total_bytes.saturating_sub(shown_bytes as u64);
    if left_out > 0 {
        shown.push(paint(DIM, format!("… {} more", about_size(left_out))));
    } else if shown.is_empty() {
        shown.push(paint(DIM, "(empty)"));
    }
    (Section { title: title.to_owned(), lines: shown }, left_out > 0)
}

/// Both ends of a stream: a panic is at its end, and debug prints begin at its start.
fn stream_section(title: &str, stream: &Excerpt) -> Section {
    let bytes = stream.bytes();
    let advice = |line: &[u8]| line.starts_with(b"note: run with `RUST_BACKTRACE=1`");
    let all = lines(&bytes).map(|(_, line)| line).filter(|line| !advice(line));
    let all: Vec<&[u8]> = all.skip_while(|line| line.trim_ascii().is_empty()).collect();
    let mut shown: Vec<String> = all.iter().take(SHOWN_LINES / 2).copied().map(show_line).collect();
    let resume = all.len().saturating_sub(SHOWN_LINES).max(shown.len());
    if resume > shown.len() || !stream.is_whole() {
        shown.push(paint(DIM, format!("… cut, from {} in all", about_size(stream.total_bytes))));
    }
    shown.extend(all[resume..].iter().copied().map(show_line));
    Section { title: title.to_owned(), lines: shown }
}

fn dialogue_section(transcript: &Transcript) -> Section {
    let line = |(from_solution, line): &(bool, Vec<u8>)| {
        format!("{} {}", if *from_solution { ">" } else { "<" }, show_line(line))
    };
    let mut lines: Vec<String> = transcript.lines.iter().map(line).collect();
    if transcript.dropped > 0 {
        lines.insert(
            Transcript::GAP_AT,
            paint(DIM, format!("… {} more", text::count(transcript.dropped, "line"))),
        );
    } else if lines.is_empty() {
        lines.push(paint(DIM, "(nothing was said)"));
    }
    Section { title: "dialogue (> solution, < interactor)".into(), lines }
}

fn show_line(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    text::clip(line.strip_suffix(b"\r").unwrap_or(line), LINE_BYTES)
}
