//! What a second run of a failed case adds to the first. It never changes the verdict, and
//! claims only what it saw.

use super::trace::{Frame, Panic, Place, Trace};
use gavel_os::Ending;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_128;

/// What is remembered of the run that failed.
#[derive(Clone, Copy, Default)]
pub(crate) struct FirstRun {
    pub output_digest: u128,
    /// The first wrong byte of its output.
    pub wrong_at: Option<usize>,
    pub crashed: bool,
    pub stderr_bytes: u64,
}

pub struct SecondRun<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub ending: &'a Ending,
    pub stderr: &'a str,
    pub trace: Option<Trace>,
}

/// One of the tests in an input, which were run one by one.
#[derive(Debug, PartialEq)]
pub struct FailingTest {
    pub index: usize,
    pub count: usize,
    /// Its place in the input.
    pub range: Range<usize>,
    pub passes_alone: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Finding {
    FailingTest(FailingTest),
    Overflow {
        message: String,
        place: Place,
    },
    ExitSkipsFlush,
    MixedStreams,
    /// A range of the input.
    ReadBeforeWrongOutput(Range<usize>),
    ReadAtCrash(Range<usize>),
    /// The user's own, the innermost first.
    Frames(Vec<Frame>),
}

/// `is_own` tells whether a source file is the user's.
pub fn findings(first: FirstRun, second: SecondRun, is_own: impl Fn(&str) -> bool) -> Vec<Finding> {
    let failed = *second.ending != Ending::SUCCESS;
    let overflow = Panic::first_overflow(second.stderr);
    let mut panic = overflow.or_else(|| Panic::parse(second.stderr).filter(|_| failed));
    panic.iter_mut().for_each(|panic| panic.frames.retain(|frame| is_own(&frame.place.file)));
    if let Some(Panic { message, place, frames }) = panic.take_if(|panic| panic.is_overflow()) {
        // An overflow in `sum` or `pow` is reported from inside the standard library.
        let caller =
            frames.first().map(|frame| frame.place.clone()).filter(|_| !is_own(&place.file));
        let overflow = Finding::Overflow { message, place: caller.unwrap_or(place) };
        return [overflow]
            .into_iter()
            .chain((frames.len() > 1).then_some(Finding::Frames(frames)))
            .collect();
    }
    if xxh3_128(second.output) != first.output_digest || failed != first.crashed {
        return Vec::new();
    }
    let exited = matches!(second.ending, Ending::Code(_));
    let from_trace = second.trace.and_then(|trace| {
        if exited && trace.ended_unflushed() {
            Some(Finding::ExitSkipsFlush)
        } else if trace.mixes_streams(second.output.len()) {
            Some(Finding::MixedStreams)
        } else if first.crashed {
            trace.input_at_end(second.input).map(Finding::ReadAtCrash)
        } else {
            let at = first.wrong_at.filter(|&at| at < second.output.trim_ascii_end().len())?;
            trace.input_before(at, second.input).map(Finding::ReadBeforeWrongOutput)
        }
    });
    // The report has named the line of the panic already.
    let adds_a_line = |panic: &Panic| match panic.frames.as_slice() {
        [] => false,
        [only] => !only.place.is_on_line_of(&panic.place),
        _ => true,
    };
    let frames = panic.filter(adds_a_line).map(|panic| panic.frames);
    from_trace.into_iter().chain(frames.map(Finding::Frames)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_prints_something_else_places_nothing() {
        let log: Vec<u8> =
            [0u64, 0, 1, 0, 2, 3, 2, 4, 3].iter().flat_map(|it| it.to_le_bytes()).collect();
        let first = FirstRun {
            output_digest: xxh3_128(b"1\n2\n"),
            wrong_at: Some(2),
            ..FirstRun::default()
        };
        let look = |output| {
            let trace = Some(Trace::parse(&log));
            findings(
                first,
                SecondRun { input: b"a b", output, ending: &Ending::SUCCESS, stderr: "", trace },
                |_| true,
            )
        };
        assert_eq!(look(b"1\n2\n"), [Finding::ReadBeforeWrongOutput(1..3)]);
        assert_eq!(look(b"1\n3\n"), []);
    }
}
