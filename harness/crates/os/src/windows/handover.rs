//! Takes over the pipes that another program made for its child.

use super::job::owned;
use super::{Handle, check};
use std::io::{self, ErrorKind};
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::{Path, PathBuf};
use std::{fs, process};
use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE};

/// The file at the address names the harness. The helper copies its handles into that process,
/// and leaves their numbers in a second file.
pub struct Handover(PathBuf);

fn reply_path(address: &Path) -> PathBuf {
    address.with_extension("reply")
}

impl Handover {
    /// Awaits the helper that is started with `address`, a path that is still free.
    pub fn new(address: &Path) -> io::Result<Self> {
        fs::write(address, process::id().to_string())?;
        Ok(Self(reply_path(address)))
    }

    /// The helper's stdin and stdout, once it has called.
    pub fn take(&self) -> io::Result<Option<(Handle, Handle)>> {
        let Ok(reply) = fs::read(&self.0) else { return Ok(None) };
        fs::remove_file(&self.0)?;
        let numbers: [usize; 2] = serde_json::from_slice(&reply)?;
        // SAFETY: the helper made these handles for this process, and the file is read only once.
        let [stdin, stdout] = numbers.map(|number| unsafe { owned(number as RawHandle) });
        Ok(Some((stdin?, stdout?)))
    }
}

pub fn give_streams(address: &Path) -> io::Result<()> {
    let id: u32 = fs::read_to_string(address)?.parse().map_err(|_| ErrorKind::InvalidData)?;
    // SAFETY: the new handle has no other owner.
    let harness = unsafe { owned(OpenProcess(PROCESS_DUP_HANDLE, 0, id)) }?;
    let copy = |stream: RawHandle| {
        let target = harness.as_raw_handle();
        let mut copy = std::ptr::null_mut();
        // SAFETY: all three handles are open.
        let copied = unsafe {
            DuplicateHandle(
                GetCurrentProcess(),
                stream,
                target,
                &mut copy,
                0,
                0,
                DUPLICATE_SAME_ACCESS,
            )
        };
        check(copied).map(|()| copy as usize)
    };
    let numbers = [copy(io::stdin().as_raw_handle())?, copy(io::stdout().as_raw_handle())?];
    let draft = address.with_extension("draft");
    fs::write(&draft, serde_json::to_vec(&numbers)?)?;
    crate::files::rename(&draft, &reply_path(address))
}
