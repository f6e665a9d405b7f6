//! The one thing that differs between systems.

use std::io::{self, Write};

/// Lets the reader of standard output see its end. Nothing may be printed afterwards.
pub fn close_stdout() {
    _ = io::stdout().flush();
    // SAFETY: the standard library never closes this stream, and treats a closed one as a sink.
    unsafe {
        #[cfg(unix)]
        {
            use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
            drop(OwnedFd::from_raw_fd(io::stdout().as_raw_fd()));
        }
        #[cfg(windows)]
        {
            use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
            drop(OwnedHandle::from_raw_handle(io::stdout().as_raw_handle()));
        }
    }
}
