//! Words what a second look found.

use super::View;
use super::section::without_ending;
use crate::grade::findings::{FailingTest, Finding};
use crate::grade::trace::{Frame, Place};
use crate::results::Section;
use gavel_os::files;
use gavel_os::ui::{DIM, paint};
use gavel_text as text;
use gavel_text::compare::split::{line_number, line_start, lines};
use std::ops::Range;

const INPUT_LINES: usize = 12;
const FRAMES: usize = 8;

/// `line_at` gives a line of source.
pub fn second_look(
    findings: &[Finding],
    input: &[u8],
    line_at: fn(&Place) -> Option<String>,
    view: View,
) -> Vec<Section> {
    let remark = |text: &str| Section::new(text, Vec::new());
    let word = |finding: &Finding| match finding {
        Finding::Overflow { message, place } => {
            let title = format!("it overflowed at {} ({})", shown(place), text::escape(message));
            Section::new(
                title,
                Vec::from_iter(line_at(place).map(|line| source_line(place.line, &line))),
            )
        }
        Finding::FailingTest(FailingTest { index, count, range, passes_alone }) => {
            let fault = match passes_alone {
                true => "is right alone, so an earlier one leaves state or input behind",
                false => "fails alone too",
            };
            input_lines(&format!("test {} of {count} {fault}", index + 1), input, range, view)
        }
        Finding::ExitSkipsFlush => remark(
            "`process::exit` skips the flush, so what was in `writer` is lost; use `return Ok(())`, or call `writer.flush()?` first",
        ),
        Finding::MixedStreams => remark(
            "it prints with both `println!` and `writer`; `writer` is buffered, so mixing them changes the order. Use `writeln!(writer, …)` throughout",
        ),
        Finding::ReadBeforeWrongOutput(range) => {
            input_lines("input read just before the wrong output", input, range, view)
        }
        Finding::ReadAtCrash(range) => input_lines("input being read", input, range, view),
        Finding::Frames(frames) => own_frames(frames, view),
    };
    findings.iter().map(word).collect()
}

fn shown(place: &Place) -> String {
    format!("{}:{}", text::escape(files::shown(place.file.as_ref())), place.line)
}

/// A line of source, after its number.
pub fn source_line(number: usize, line: &str) -> String {
    format!("{} {}", paint(DIM, format!("{number} |")), text::clip(line.trim(), 200))
}

/// The whole lines that hold the values in `range`.
fn input_lines(title: &str, input: &[u8], range: &Range<usize>, view: View) -> Section {
    let end = range.end.min(input.len());
    let part = &input[range.start.min(end)..end];
    let start = end - part.trim_ascii_start().len();
    let last_byte = (start + part.trim_ascii().len()).saturating_sub(1).max(start);
    let first = line_number(input, start);
    let last = line_number(input, last_byte);
    let count = last - first + 1;
    let shown = if view.verbose { count } else { count.min(INPUT_LINES) };
    let gutter = last.to_string().len();
    let width = if view.verbose { usize::MAX } else { view.columns - gutter - 11 };
    let numbered = lines(&input[line_start(input, start)..]).zip(first..).take(shown).map(
        |((_, line), number)| {
            format!(
                "{} {}",
                paint(DIM, format!("{number:gutter$} |")),
                text::clip(without_ending(line), width)
            )
        },
    );
    let span =
        if count == 1 { format!("line {first}") } else { format!("lines {first} to {last}") };
    Section { later: count - shown, ..Section::new(format!("{title}, {span}"), numbered.collect()) }
}

/// A recursion takes one line.
fn own_frames(frames: &[Frame], view: View) -> Section {
    let describe = |same: &[Frame]| {
        let times = if same.len() > 1 { format!(" ({} times)", same.len()) } else { String::new() };
        let function = same[0].function.split('<').next().filter(|name| !name.is_empty());
        format!(
            "{}  {}{times}",
            shown(&same[0].place),
            text::clip(function.unwrap_or(&same[0].function), 60)
        )
    };
    let mut lines: Vec<String> =
        frames.chunk_by(|left, right| left == right).map(describe).collect();
    let later = if view.verbose { 0 } else { lines.len().saturating_sub(FRAMES) };
    lines.truncate(lines.len() - later);
    Section { later, ..Section::new("your frames, the innermost first", lines) }
}
