//! Tries a layout on the samples of its statement.

use crate::layout::Layout;
use crate::reason::{Read, Reason};
use gavel_input::description::Description;

impl Layout {
    /// It goes through the text, since that is what will be stored.
    pub fn description(&self) -> Read<Description> {
        Description::parse(&self.finished()?.to_string()).map_err(|it| Reason::Refused(it.message))
    }

    pub fn fit(&self, samples: &[String]) -> Read {
        let description = self.description()?;
        samples.iter().try_for_each(|it| description.check(it.as_bytes()).map_err(Reason::Misfit))
    }
}
