//! Stops work that is no longer wanted: after Ctrl-C, `--fail-fast` or a newer edit.

use anyhow::{Result, ensure};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long any wait may last before it looks at its [`Cancel`] again.
pub const PATIENCE: Duration = Duration::from_millis(25);

#[derive(Clone, Default)]
pub struct Cancel {
    /// This token's own flag is last; the others are its ancestors'.
    flags: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// A token that can be set by itself, and is also set whenever this one is.
    pub fn child(&self) -> Self {
        let mut child = self.clone();
        child.flags.push(Arc::default());
        child
    }

    /// Has no effect on the default token, which follows Ctrl-C alone.
    pub fn set(&self) {
        if let Some(flag) = self.flags.last() {
            flag.store(true, Ordering::Relaxed);
        }
    }

    /// Takes back this token's own [`set`](Self::set).
    pub fn clear(&self) {
        if let Some(flag) = self.flags.last() {
            flag.store(false, Ordering::Relaxed);
        }
    }

    pub fn is_set_from_above(&self) -> bool {
        self.flags.iter().rev().skip(1).any(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn is_set(&self) -> bool {
        crate::interrupted() || self.flags.iter().any(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.is_set(), "interrupted");
        Ok(())
    }
}
