//! Variables that a launcher takes on for a moment, so that one child inherits them.
//! `Command::env` would copy the whole environment for each case.

use std::ffi::OsString;
use std::{env, io};

/// Dropping it brings back the values from before.
pub struct Variables<'a> {
    before: Vec<(&'a str, Option<OsString>)>,
}

impl<'a> Variables<'a> {
    /// # Safety
    /// The process must have a single thread for as long as the result lives.
    pub unsafe fn set(pairs: &'a [(String, String)]) -> io::Result<Self> {
        let mut variables = Self { before: Vec::new() };
        for (name, value) in pairs {
            if name.is_empty() || name.contains('=') || name.contains('\0') || value.contains('\0')
            {
                return Err(io::Error::other(format!("no variable can be {name:?} = {value:?}")));
            }
            variables.before.push((name, env::var_os(name)));
            // SAFETY: there is no other thread.
            unsafe { env::set_var(name, value) };
        }
        Ok(variables)
    }
}

impl Drop for Variables<'_> {
    fn drop(&mut self) {
        // Backwards, since a name may have been set twice.
        while let Some((name, before)) = self.before.pop() {
            match before {
                // SAFETY: there is no other thread, as `set` requires.
                Some(value) => unsafe { env::set_var(name, value) },
                // SAFETY: the same.
                None => unsafe { env::remove_var(name) },
            }
        }
    }
}
