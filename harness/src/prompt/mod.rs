//! The one way to read from a terminal. The terminal's own line editing would cut a long line.

mod editor;
mod picture;
mod reader;

pub use editor::{Answer, Ending};
pub use reader::{Reader, Typed};

use anyhow::{Context, Result};
use editor::{Editor, Outcome};
use gavel_os::{self as os, PATIENCE, ui};
use std::io::{self, IsTerminal, Read};
use std::thread;

/// `offer` is there to be edited. `None` after Esc or Ctrl-C.
pub fn ask(keyboard: &mut Reader, question: &str, offer: &str, ending: Ending) -> Option<Answer> {
    ui::print_aside(question);
    let mut editor = Editor::new(offer, ending);
    let mut shown = ui::Block::default();
    let mut outcome = None;
    loop {
        let (before, after) = editor.halves();
        shown = shown.replace(picture::picture(before, after, ui::aside_columns().unwrap_or(80)));
        if let Some(outcome) = outcome {
            shown.leave();
            return if let Outcome::Answered(answer) = outcome { Some(answer) } else { None };
        }
        outcome = wait_for(keyboard).map_or(Some(Outcome::Cancelled), |typed| editor.take(typed));
    }
}

/// `None` after Ctrl-C.
fn wait_for(keyboard: &mut Reader) -> Option<Typed> {
    while !os::interrupted() {
        match keyboard.next() {
            None => thread::sleep(PATIENCE),
            typed => return typed,
        }
    }
    None
}

/// All of standard input. On a terminal, it asks for `what`.
pub fn read_stdin(what: &str) -> Result<Vec<u8>> {
    let question = format!("Paste {what}, then press Ctrl-D.");
    if let Some(mut keyboard) = Reader::open() {
        // The terminal must get its mode back.
        os::catch_interrupts()?;
        let answer = ask(&mut keyboard, &question, "", Ending::CtrlD);
        let mut text = answer.context("this was cancelled, and nothing was changed")?.content;
        text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
        return Ok(text.into());
    }
    if io::stdin().is_terminal() {
        ui::print_aside(question);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}
