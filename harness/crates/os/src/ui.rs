//! The one place that writes to the terminal.

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

const ERASE_LINE: &str = "\r\x1b[K";

static STATUS_SHOWN: AtomicBool = AtomicBool::new(false);
static LIVE: LazyLock<bool> = LazyLock::new(|| {
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    // The Windows console takes escape sequences only when asked to.
    io::stderr().is_terminal()
        && !dumb
        && anstyle_query::windows::enable_ansi_colors() != Some(false)
});

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn unpaint(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The terminal's columns and rows, if stdout is one.
pub fn size() -> Option<(usize, usize)> {
    terminal_size::terminal_size_of(io::stdout())
        .map(|(width, height)| (width.0.into(), height.0.into()))
}

pub fn columns() -> Option<usize> {
    size().map(|(columns, _)| columns)
}

/// The same for stderr.
pub fn aside_columns() -> Option<usize> {
    terminal_size::terminal_size_of(io::stderr()).map(|(width, _)| width.0.into())
}

/// How many columns a line takes. The characters of East Asia take two.
pub fn width(line: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(unpaint(line).as_str())
}

/// How many rows of the terminal these lines take when they are printed.
pub fn rows(lines: &str, columns: usize) -> usize {
    wrap(lines, columns).lines().map(|line| width(line).div_ceil(columns.max(1)).max(1)).sum()
}

/// A line that is too wide loses its end and its colours.
pub fn clip(line: &str, columns: usize) -> String {
    if width(line) <= columns {
        return line.to_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += unicode_width::UnicodeWidthChar::width(*character).unwrap_or(0);
        used < columns
    };
    unpaint(line).chars().take_while(fits).chain(['…']).collect()
}

/// Breaks lines between words. What follows a break is indented a little further.
pub fn wrap(lines: &str, columns: usize) -> String {
    let wrap_line = |line: &str| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let mut wrapped = String::new();
        let mut used = 0;
        for word in line.split_inclusive(' ') {
            if used > indent + 2
                && used + width(word.trim_end()) > columns
                && !word.trim().is_empty()
            {
                wrapped.truncate(wrapped.trim_end().len());
                wrapped += &format!("\n{:1$}", "", indent + 2);
                used = indent + 2;
            }
            wrapped += word;
            used += width(word);
        }
        wrapped
    };
    let lines = lines
        .split('\n')
        .map(|line| if width(line) <= columns { line.to_owned() } else { wrap_line(line) });
    lines.collect::<Vec<_>>().join("\n")
}

/// Prints lines that are already escaped. A reader that went away changes no verdict.
pub fn print(lines: impl Display) {
    print_to(anstream::stdout(), columns(), lines);
}

/// Like [`print`], on stderr.
pub fn print_aside(lines: impl Display) {
    print_to(anstream::stderr(), aside_columns(), lines);
}

fn print_to(mut stream: impl Write, columns: Option<usize>, lines: impl Display) {
    let lines = format!("{lines}\n");
    let lines = columns.map(|columns| wrap(&lines, columns)).unwrap_or(lines);
    // A build must not put its status in between.
    let _stderr = io::stderr().lock();
    clear_status();
    _ = stream.write_all(lines.as_bytes());
}

/// Writes a document for another program to stdout, byte for byte.
pub fn emit(document: &[u8]) -> Result<()> {
    clear_status();
    match io::stdout().write_all(document).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn error(message: impl Display) {
    print_aside(as_error(message));
}

pub fn warning(message: impl Display) {
    print_aside(as_warning(message));
}

pub fn note(message: impl Display) {
    print_aside(as_note(message));
}

/// The text that [`error`] prints.
pub fn as_error(message: impl Display) -> String {
    labelled(RED, "error", message)
}

/// The text that [`warning`] prints.
pub fn as_warning(message: impl Display) -> String {
    labelled(YELLOW, "warning", message)
}

/// The text that [`note`] prints.
pub fn as_note(message: impl Display) -> String {
    labelled(BOLD, "note", message)
}

fn labelled(style: Style, label: &str, message: impl Display) -> String {
    let message = gavel_text::escape_lines(&format!("{message:#}"));
    format!("{}: {message}", paint(style.bold(), label))
}

/// Shows a line that the next output replaces. Only a terminal gets it.
pub fn status(line: &str) {
    if *LIVE {
        let mut stderr = io::stderr().lock();
        let room = columns().unwrap_or(80).saturating_sub(2).min(70);
        STATUS_SHOWN.store(true, Ordering::Relaxed);
        _ = stderr.write_all(format!("{ERASE_LINE}{}", gavel_text::clip(line, room)).as_bytes());
    }
}

pub fn progress(done: usize, total: usize, noun: &str) {
    const WIDTH: usize = 24;
    let filled = "=".repeat(done * WIDTH / total.max(1));
    status(&format!("[{filled:WIDTH$}] {done}/{total} {noun}"));
}

/// Progress with the time that is left.
#[derive(Default)]
pub struct Countdown {
    /// When the first pieces were done, and how many. The builds before that say nothing of the pace.
    first: Option<(Instant, usize)>,
}

impl Countdown {
    pub fn show(&mut self, done: usize, total: usize, noun: &str) {
        if done > 0 && self.first.is_none() {
            self.first = Some((Instant::now(), done));
        }
        let left = self
            .first
            .filter(|&(at, first)| done > first && at.elapsed().as_secs() > 0)
            .map(|(at, first)| {
                let seconds = at.elapsed().as_secs_f64() * total.saturating_sub(done) as f64
                    / (done - first) as f64;
                format!(
                    ", {} left",
                    humantime::format_duration(Duration::from_secs(seconds.ceil() as u64))
                )
            });
        progress(done, total, &format!("{noun}{}", left.unwrap_or_default()));
    }
}

pub fn clear_status() {
    if STATUS_SHOWN.swap(false, Ordering::Relaxed) {
        _ = io::stderr().write_all(ERASE_LINE.as_bytes());
    }
}

/// Takes back the last lines, where the terminal can.
pub fn erase_lines(count: usize) {
    clear_status();
    if *LIVE && count > 0 {
        _ = write!(io::stderr(), "\r\x1b[{count}A\x1b[J");
    }
}

/// The last rows on the terminal, with the cursor inside them. None may be wider than the terminal.
#[derive(Default)]
pub struct Block {
    pub rows: Vec<String>,
    pub cursor_row: usize,
    pub cursor_column: usize,
}

impl Block {
    /// Draws `new` in its place, where the terminal can.
    pub fn replace(self, new: Self) -> Self {
        if *LIVE {
            let erase = match self.rows.len() {
                0 => String::new(),
                rows => format!("\x1b[{}B\r\x1b[{rows}A\x1b[J", self.rows_from_cursor()),
            };
            let (up, column) = (new.rows_from_cursor(), new.cursor_column + 1);
            let drawing = format!("{erase}{}\n\x1b[{up}A\x1b[{column}G", new.rows.join("\n"));
            _ = io::stderr().write_all(drawing.as_bytes());
        }
        new
    }

    /// The rows stay, and the cursor goes below them.
    pub fn leave(self) {
        _ = match *LIVE {
            true => write!(io::stderr(), "\x1b[{}B\r", self.rows_from_cursor()),
            false => writeln!(io::stderr(), "{}", self.rows.join("\n")),
        };
    }

    fn rows_from_cursor(&self) -> usize {
        self.rows.len() - self.cursor_row
    }
}

pub fn clear_screen() {
    if *LIVE && io::stdout().is_terminal() {
        _ = io::stderr().write_all(b"\x1b[2J\x1b[H");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_colours_take_no_room() {
        let line = format!("  {} two three four", paint(RED, "one"));
        assert_eq!(unpaint(&wrap(&line, 15)), "  one two three\n    four");
        assert_eq!(wrap("両数 両数 両数", 10), "両数 両数\n  両数");
    }

    #[test]
    fn a_long_word_takes_several_rows_unless_it_is_clipped() {
        assert_eq!(rows("abcdefghi\n\nab", 4), 5);
        assert_eq!([clip("abcd", 4), clip("abcde", 4), clip("両数両", 4)], ["abcd", "abc…", "両…"]);
    }
}
