//! Stands between cargo and rustc, so that the harness has the last word on every flag, wherever
//! it came from. For the stub it compiles nothing, and writes the call down instead.

use super::script::{BuildScript, STAND_IN_FILE};
use super::stub::STUB_CRATE;
use crate::plan::Checks;
use anyhow::Result;
use gavel_os::{self as os, files};
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const ORDERS: &str = "GAVEL_WRAPPER_ORDERS";

#[derive(Serialize, Deserialize)]
struct Orders {
    last_flags: Vec<String>,
    call_file: PathBuf,
    script: Option<BuildScript>,
}

/// How cargo called rustc.
#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    pub rustc: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

/// The flags that decide verdicts. Of two flags with one name, rustc takes the last.
pub(crate) fn last_flags(checks: Checks) -> Vec<String> {
    vec![
        format!("-Coverflow-checks={}", checks != Checks::Off),
        format!("-Cdebug-assertions={}", checks == Checks::All),
        "-Cpanic=unwind".into(),
    ]
}

pub(super) fn install(
    cargo: &mut Command,
    checks: Checks,
    call_file: &Path,
    script: Option<BuildScript>,
) -> Result<()> {
    let orders = Orders { last_flags: last_flags(checks), call_file: call_file.to_owned(), script };
    // An empty value would also override the user's, but cargo would then ask rustc about the
    // target anew on every call.
    let harness = os::own_executable()?;
    cargo.env("RUSTC_WRAPPER", &harness).env("RUSTC_WORKSPACE_WRAPPER", &harness);
    cargo.env(ORDERS, serde_json::to_string(&orders)?);
    Ok(())
}

/// Never returns in a process that cargo started as its wrapper.
pub fn serve_if_wrapper() {
    if let Ok(orders) = env::var(ORDERS) {
        let code = serve(&orders).inspect_err(|error| eprintln!("error: {error:#}"));
        std::process::exit(code.unwrap_or(1).into());
    }
}

fn serve(orders: &str) -> Result<u8> {
    let orders: Orders = serde_json::from_str(orders)?;
    // For the stub, cargo names both wrappers before the compiler.
    let wrapper = env::var_os("RUSTC_WORKSPACE_WRAPPER");
    let words = env::args_os().skip(1).skip_while(|word| Some(word) == wrapper.as_ref());
    let mut words = words.map(|word| word.to_string_lossy().into_owned());
    let rustc = words.next().unwrap_or_default();
    let mut given = Vec::new();
    for word in words {
        match word.strip_prefix('@') {
            Some(file) => given.extend(files::read_text(file.as_ref())?.lines().map(String::from)),
            None => given.push(word),
        }
    }
    let mut args = without_denials(given);
    if args.iter().any(|arg| arg == STUB_CRATE) {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        let env = env::vars_os().filter_map(text).filter(|(name, _)| name != ORDERS).collect();
        files::write_json(&orders.call_file, &Call { rustc, args, env })?;
        // A failure is the one outcome that cargo does not remember.
        return Ok(1);
    }
    if let Some(script) = orders.script.filter(|_| args.iter().any(|arg| arg == STAND_IN_FILE)) {
        let status = script.compiler_call(&rustc, &args).status()?;
        if !status.success() {
            return Ok(os::exit_code(status));
        }
    }
    // Build scripts and macros have no target, and do not end up in a solution.
    if args.iter().any(|arg| arg == "--target") {
        args.extend(orders.last_flags);
    }
    Ok(os::run_in_foreground(Command::new(rustc).args(args))?)
}

/// Without the flags that would make a warning an error.
fn without_denials(args: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    let mut args = args.into_iter();
    while let Some(arg) = args.next() {
        if ["-D", "-F", "--deny", "--forbid"].contains(&arg.as_str()) {
            args.next();
        } else if !["-D", "-F", "--deny=", "--forbid="].iter().any(|flag| arg.starts_with(flag)) {
            kept.push(arg);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_denial_goes() {
        let args =
            "-D warnings --cfg local -Dunused --deny a --deny=b -F c --forbid=d -A dead_code";
        let kept = super::without_denials(args.split(' ').map(String::from).collect());
        assert_eq!(kept.join(" "), "--cfg local -A dead_code");
    }
}
