//! What a second look shows: the log that `templates/traced.rs` writes, and a backtrace.

use gavel_build::Location;
use std::ops::Range;

const WRITE: u64 = 0;
const END: u64 = 2;
const OPENING: &str = " panicked at ";

#[derive(Clone, Copy)]
struct Entry {
    event: u64,
    written: usize,
    read: usize,
}

/// How a solution's reads and writes took turns.
pub struct Trace(Vec<Entry>);

impl Trace {
    pub fn parse(log: &[u8]) -> Self {
        let records = log.as_chunks::<8>().0.as_chunks::<3>().0.iter();
        let entry = |[event, written, read]: [u64; 3]| Entry {
            event,
            written: written as usize,
            read: read as usize,
        };
        Self(records.map(|record| entry(record.map(u64::from_le_bytes))).collect())
    }

    fn writes(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.0.iter().filter(|entry| entry.event == WRITE)
    }

    /// Whether any of `input` was still unread at the first write.
    fn takes_turns(&self, input: &[u8]) -> bool {
        let last_read = self.0.last().map_or(0, |last| last.read);
        self.writes()
            .next()
            .is_some_and(|first| first.read < last_read.min(input.trim_ascii_end().len()))
    }

    /// The input that was read just before the output's byte `at` was written.
    pub fn input_before(&self, at: usize, input: &[u8]) -> Option<Range<usize>> {
        let end = self.writes().rfind(|write| write.written <= at)?.read;
        let start = self.writes().rfind(|write| write.read < end).map_or(0, |write| write.read);
        (self.takes_turns(input) && start < end).then_some(start..end)
    }

    /// The input that was being worked on when `solve` ended.
    pub fn input_at_end(&self, input: &[u8]) -> Option<Range<usize>> {
        let end = self.0.last().filter(|last| last.event == END)?.read;
        let start = self.writes().rfind(|write| write.read < end).map_or(0, |write| write.read);
        let stopped_early = end < input.trim_ascii_end().len();
        ((self.takes_turns(input) || stopped_early) && start < end).then_some(start..end)
    }

    /// The process ended inside `solve`, with output still in the writer.
    pub fn ended_unflushed(&self) -> bool {
        self.0.last().is_some_and(|last| last.event == WRITE)
    }

    /// Some of the `printed` bytes went through the writer, and some did not.
    pub fn mixes_streams(&self, printed: usize) -> bool {
        self.0.last().is_some_and(|last| last.event == END && (1..printed).contains(&last.written))
    }
}

/// A line of source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Frame {
    pub function: String,
    pub place: Place,
}

#[derive(Debug, PartialEq)]
pub struct Panic {
    pub message: String,
    pub place: Place,
    /// The innermost first.
    pub frames: Vec<Frame>,
}

impl Place {
    pub(crate) fn is_on_line_of(&self, other: &Self) -> bool {
        self.line == other.line
            && (self.file.ends_with(&other.file) || other.file.ends_with(&self.file))
    }

    pub(crate) fn with_message(&self, message: String) -> Location {
        Location::new(&self.file, self.line, self.column, message)
    }

    /// From `file:line:column`, or `file:line` as Windows has it.
    fn parse(text: &str) -> Option<Self> {
        let (rest, last) = text.trim().trim_end_matches(':').rsplit_once(':')?;
        let with_column = rest.rsplit_once(':').filter(|(_, line)| line.parse::<usize>().is_ok());
        let (file, line) = with_column.unwrap_or((rest, last));
        Some(Self {
            file: file.replace('\\', "/").trim_start_matches("./").to_owned(),
            line: line.parse().ok()?,
            column: with_column.and_then(|_| last.parse().ok()).unwrap_or(1),
        })
    }
}

impl Panic {
    /// The last panic on stderr. An earlier one was caught, or the program would have ended.
    pub fn parse(stderr: &str) -> Option<Self> {
        Self::after_opening(stderr.rsplit_once(OPENING)?.1)
    }

    /// If it was in a thread, another panic follows where that is joined, or none at all.
    pub fn first_overflow(stderr: &str) -> Option<Self> {
        stderr.split(OPENING).skip(1).filter_map(Self::after_opening).find(Self::is_overflow)
    }

    fn after_opening(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let place = Place::parse(lines.next()?)?;
        let message = lines.next()?.to_owned();
        let mut frames = Vec::new();
        let mut function = "";
        for line in lines.map(str::trim) {
            if let Some(place) = line.strip_prefix("at ").and_then(Place::parse) {
                frames.push(Frame { function: function.to_owned(), place });
            } else {
                function = line.split_once(": ").map_or(line, |(_, name)| name);
            }
        }
        Some(Self { message, place, frames })
    }

    pub fn is_overflow(&self) -> bool {
        self.message.starts_with("attempt to ") && self.message.ends_with(" with overflow")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(entries: &[[u64; 3]]) -> Trace {
        Trace::parse(&Vec::from_iter(entries.iter().flatten().flat_map(|word| word.to_le_bytes())))
    }

    #[test]
    fn a_place_in_the_input_is_claimed_only_if_reads_and_writes_take_turns() {
        let input = b"3\n10\n20\n30\n";
        let turns = trace(&[[WRITE, 0, 4], [WRITE, 3, 7], [WRITE, 6, 10], [END, 9, 10]]);
        assert_eq!(turns.input_before(0, input), Some(0..4));
        assert_eq!(turns.input_before(5, input), Some(4..7));
        assert_eq!(turns.input_at_end(input), Some(7..10));
        let all_first = trace(&[[WRITE, 0, 10], [END, 9, 11]]);
        assert_eq!((all_first.input_before(5, input), all_first.input_at_end(input)), (None, None));
        let read_elsewhere = trace(&[[WRITE, 0, 0], [END, 9, 0]]);
        assert_eq!(read_elsewhere.input_before(5, input), None);
    }

    #[test]
    fn a_backtrace_gives_frames_with_their_places() {
        let stderr = "thread 'main' (7) panicked at C:\\a\\lib.rs:4:9:\nattempt to add with overflow\n\
                      stack backtrace:\n   0: std::begin\n   1: p::solve\n      at ./crates/p/src/lib.rs:12:5\n";
        let panic = Panic::parse(stderr).unwrap();
        assert!(panic.is_overflow());
        assert_eq!(panic.place, Place { file: "C:/a/lib.rs".into(), line: 4, column: 9 });
        let place = Place { file: "crates/p/src/lib.rs".into(), line: 12, column: 5 };
        assert_eq!(panic.frames, [Frame { function: "p::solve".into(), place }]);
    }
}
