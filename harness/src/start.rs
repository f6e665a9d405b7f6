//! What happens before and after every command.

use crate::{cli, commands};
use gavel_os::{self as os, invocation, ui};
use std::env;
use std::process::ExitCode;

/// Runs the command in this process's arguments. `program` is how users start it, for the
/// commands that messages suggest.
///
/// Call it first thing in `main`: the harness starts its own executable as a helper process.
pub fn main(program: &'static str) -> ExitCode {
    os::serve_if_helper();
    gavel_build::wrapper::serve_if_wrapper();
    invocation::set_program(program);
    anchor_temp_dir();
    let result = commands::dispatch(cli::parse());
    ui::clear_status();
    os::dismiss_helpers();
    ExitCode::from(match result {
        _ if os::interrupted() => os::INTERRUPTED_CODE,
        Ok(code) => code,
        Err(error) => {
            ui::error(error);
            commands::WRONG_CALL
        }
    })
}

/// The harness and its tools change folders, which would move a relative one.
fn anchor_temp_dir() {
    if let Some(dir) = env::var_os("TMPDIR").and_then(|dir| std::path::absolute(dir).ok()) {
        // SAFETY: no other thread has been started.
        unsafe { env::set_var("TMPDIR", dir) };
    }
}
