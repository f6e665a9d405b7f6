//! What `write` is asked for.

use crate::analyse::program::ReferenceGraph;
use crate::editions::Difference;
use gavel_build::Edition;

/// What to write.
pub struct Order<'a> {
    pub program: &'a ReferenceGraph,
    pub kept: &'a [bool],
    pub edition: Edition,
    /// The differences between editions whose fixes are applied.
    pub fixes: &'a [&'a Difference],
    pub max_bytes: usize,
}
