//! Whose ending decides a dialogue. Each side's failure tends to cause the other's.

use super::{Fault, Ruling};
use crate::execute::Side;

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    solution_failed: bool,
    interactor: Interactor,
}

#[derive(Clone, Copy, Debug)]
enum Interactor {
    Accepted,
    /// It rejected or crashed on what the solution said.
    Objected,
    /// It did so only once it could see that the solution had stopped speaking.
    ObjectedToTheEnd,
    /// It passed its own limits.
    Hung,
    /// The harness stopped it, since it had no objection to a solution that failed.
    Dismissed,
}

impl Facts {
    pub fn of(solution_failed: bool, ruling: &Result<Ruling, Fault>, heard_end: bool) -> Self {
        let interactor = match ruling {
            Ok(Ruling::Accepted { .. }) => Interactor::Accepted,
            Err(Fault::Dismissed) => Interactor::Dismissed,
            Err(Fault::TooSlow | Fault::OutOfMemory | Fault::Flooded) => Interactor::Hung,
            _ if heard_end => Interactor::ObjectedToTheEnd,
            _ => Interactor::Objected,
        };
        Self { solution_failed, interactor }
    }

    pub fn decider(self) -> Side {
        match self.interactor {
            _ if !self.solution_failed => Side::Interactor,
            Interactor::Objected | Interactor::Hung => Side::Interactor,
            Interactor::Accepted | Interactor::ObjectedToTheEnd | Interactor::Dismissed => {
                Side::Solution
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_failure_decides() {
        let accepted = Ok(Ruling::Accepted { score: None });
        let rejected = Ok(Ruling::Rejected);
        for (story, failed, ruling, heard_end, decider) in [
            ("all went well", false, &accepted, true, Side::Interactor),
            ("it left too early", false, &rejected, true, Side::Interactor),
            ("it crashed after winning", true, &accepted, false, Side::Solution),
            ("it crashed after a bad guess", true, &rejected, false, Side::Interactor),
            ("its crash ended the interactor's input", true, &rejected, true, Side::Solution),
            ("it crashed before a word", true, &Err(Fault::Dismissed), false, Side::Solution),
            ("the interactor crashed first", true, &Err(Fault::Crashed), false, Side::Interactor),
            ("the interactor crashed at the end", true, &Err(Fault::Crashed), true, Side::Solution),
            (
                "it waited for an interactor that hung",
                true,
                &Err(Fault::TooSlow),
                true,
                Side::Interactor,
            ),
        ] {
            assert_eq!(Facts::of(failed, ruling, heard_end).decider(), decider, "{story}");
        }
    }
}
