//! Signs that an interactive solution holds its questions back. With an interactor, a run shows
//! that. Without one, only the source can.

use super::Submission;
use gavel_build::plan::Plan;
use gavel_build::rust_text::tokens;
use gavel_import::scaffold::solution_file;
use gavel_os::files;
use gavel_workspace::config::Config;

/// `contest::main` has this since it flushes before each read.
const FLUSHING_READER: &str = "FlushBeforeRead";

pub fn warning(plan: &Plan, config: &Config, submission: &Submission) -> Option<String> {
    let source = &plan.entries[0].source;
    if !plan.problem.lacks_interactor(config) || !source.is_rust() {
        return None;
    }
    let path = source.file().cloned().unwrap_or_else(|| solution_file(&plan.problem.name));
    let sign = sign(&files::read_text(&path).ok()?, submission.source.contains(FLUSHING_READER))?;
    Some(format!(
        "{}: {sign}; the judge then waits for a question that is never sent",
        files::shown(&path)
    ))
}

fn sign(source: &str, reader_flushes: bool) -> Option<&'static str> {
    let tokens = tokens(source);
    let has = |word: &str| tokens.iter().any(|token| token.text == word);
    let follows = |first: &str, word: &str| {
        tokens.windows(2).any(|pair| pair[0].text == first && pair[1].text == word)
    };
    let has_solve = follows("fn", "solve") && !follows("fn", "main");
    if follows("[", "fastout") || follows("fastout", "]") {
        Some("`#[fastout]` does not flush the output before the end, so remove it")
    } else if has("flush") {
        None
    } else if follows("BufWriter", ":") {
        Some("this has a `BufWriter` and no `flush`, so flush it after each question")
    } else if has_solve && (!reader_flushes || has("stdin") || has("proconio")) {
        Some("nothing flushes `writer`, so call `writer.flush()?` after each question")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_buffer_that_nothing_flushes_is_a_sign() {
        for (source, reader_flushes, is_sign) in [
            ("#[proconio::fastout] fn main() { out.flush(); }", false, true),
            ("use proconio::{fastout, input}; fn main() { println!(); }", false, false),
            ("fn main() { BufWriter::new(stdout()); } // flush", false, true),
            ("fn main() { BufWriter::new(stdout()).flush(); }", false, false),
            ("pub fn solve() {}", true, false),
            ("pub fn solve() {}", false, true),
            ("pub fn solve() { stdin(); }", true, true),
        ] {
            assert_eq!(super::sign(source, reader_flushes).is_some(), is_sign, "{source}");
        }
    }
}
