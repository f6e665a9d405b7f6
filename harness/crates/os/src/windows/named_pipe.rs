//! Pipes that another process opens by name, like a file.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::path::Path;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS,
};

const BUFFER_BYTES: u32 = 64 << 10;

/// A pipe whose name is as unique as the path `wanted`.
pub fn create(wanted: &Path) -> io::Result<(File, OsString)> {
    let id = xxhash_rust::xxh3::xxh3_128(wanted.as_os_str().as_encoded_bytes());
    let name = OsString::from(format!(r"\\.\pipe\gavel-{id:032x}"));
    let wide: Vec<u16> = name.encode_wide().chain([0]).collect();
    // SAFETY: `wide` ends in NUL, and the new handle has no other owner.
    let handle = unsafe {
        HandleOrInvalid::from_raw_handle(CreateNamedPipeW(
            wide.as_ptr(),
            PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
            PIPE_REJECT_REMOTE_CLIENTS,
            1,
            BUFFER_BYTES,
            BUFFER_BYTES,
            0,
            std::ptr::null(),
        ))
    };
    let handle = OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())?;
    Ok((handle.into(), name))
}

/// Returns once the other side has opened the pipe. Any trouble shows in the next read or write.
pub fn await_other_side(pipe: &File) {
    // SAFETY: the handle is open, and is not for overlapped use.
    unsafe { ConnectNamedPipe(pipe.as_raw_handle(), std::ptr::null_mut()) };
}

/// Ends an [`await_other_side`] that nobody else is going to.
pub fn release(name: &OsString) {
    _ = File::open(name);
}
