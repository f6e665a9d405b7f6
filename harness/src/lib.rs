//! Gavel's judge. Its interface is the command line; `docs/architecture.md` maps the modules.

mod build;
mod bundle;
mod cancel;
mod cli;
mod commands;
mod compare;
mod files;
mod import;
mod judge;
mod os;
mod report;
mod run;
mod scaffold;
mod stress;
mod text;
mod ui;
mod workspace;

use std::process::ExitCode;

const WRONG_CALL: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Runs the command in this process's arguments. `program` is how users start it, for the
/// commands that messages suggest.
///
/// Call it first thing in `main`: the harness starts its own executable as a helper process.
pub fn main(program: &'static str) -> ExitCode {
    os::serve_if_launcher();
    ui::set_program(program);
    let result = commands::dispatch(cli::parse());
    ui::clear_status();
    os::dismiss_launchers();
    ExitCode::from(match result {
        _ if os::interrupted() => INTERRUPTED,
        Ok(code) => code,
        Err(error) => {
            ui::error(error);
            WRONG_CALL
        }
    })
}
