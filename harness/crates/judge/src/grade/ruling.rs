//! What a checker or an interactor that has ended says of a solution.

use crate::execute::JurorRun;
use crate::protocol::{Fault, Ruling, ahc, kattis, testlib};
use gavel_build::plan::Terms;
use gavel_os::{Ending, Stop};
use gavel_workspace::Role;
use gavel_workspace::config::Protocol;

pub fn ruling(terms: &Terms, juror: &JurorRun) -> Result<Ruling, Fault> {
    let code = match (juror.run.stopped, &juror.run.ending) {
        (Some(Stop::Cpu | Stop::Idle), _) => return Err(Fault::TooSlow),
        (Some(Stop::Memory), _) => return Err(Fault::OutOfMemory),
        (Some(Stop::Output), _) => return Err(Fault::Flooded),
        (Some(Stop::Dismissed), _) => return Err(Fault::Dismissed),
        (None, Ending::Code(code)) => *code,
        (None, _) => return Err(Fault::Crashed),
    };
    let stderr = juror.run.stderr.text();
    match terms.protocol {
        Protocol::Testlib => testlib(code, &stderr),
        Protocol::Kattis => kattis(code, juror.score.clone(), &stderr, terms.is_kit),
        // A tester's stdout is the solution's output, and is not here.
        Protocol::Ahc if terms.role == Role::Interactor => ahc::tester(code, &stderr),
        Protocol::Ahc => ahc::vis(code, &String::from_utf8_lossy(&juror.run.stdout), &stderr),
    }
}
