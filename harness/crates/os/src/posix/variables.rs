//! Variables that a launcher takes on for a moment, so that one child inherits them.
//! To set them after the fork would cost the child more page faults.

use std::ffi::{CStr, CString};
use std::io;

/// Dropping it brings back the values from before.
pub struct Variables<'a> {
    before: Vec<(&'a CStr, Option<CString>)>,
}

impl<'a> Variables<'a> {
    /// # Safety
    /// The process must have a single thread for as long as the result lives.
    pub unsafe fn set(pairs: &'a [(CString, CString)]) -> io::Result<Self> {
        let mut variables = Self { before: Vec::new() };
        for (name, value) in pairs {
            // SAFETY: there is no other thread, and the old value is copied before it changes.
            unsafe {
                let old = libc::getenv(name.as_ptr());
                variables.before.push((name, (!old.is_null()).then(|| CStr::from_ptr(old).into())));
                if libc::setenv(name.as_ptr(), value.as_ptr(), 1) != 0 {
                    return Err(io::Error::other(format!("the variable {name:?} cannot be set")));
                }
            }
        }
        Ok(variables)
    }
}

impl Drop for Variables<'_> {
    fn drop(&mut self) {
        // Backwards, since a name may have been set twice.
        while let Some((name, before)) = self.before.pop() {
            // SAFETY: there is no other thread, as `set` requires.
            unsafe {
                match &before {
                    Some(value) => libc::setenv(name.as_ptr(), value.as_ptr(), 1),
                    None => libc::unsetenv(name.as_ptr()),
                };
            }
        }
    }
}
