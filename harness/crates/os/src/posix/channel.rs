//! Messages, with open files attached, between the harness and a helper process.

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

const MAX_HANDLES: usize = 3;

/// Each message is its length, to which the files are attached, and then its JSON.
pub struct Channel(pub UnixStream);

impl Channel {
    pub fn send(&self, message: &impl Serialize, handles: &[BorrowedFd]) -> io::Result<()> {
        let body = serde_json::to_vec(message)?;
        let bytes = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_HANDLES))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !handles.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(handles));
        }
        let sent = rustix::io::retry_on_intr(|| {
            rustix::net::sendmsg(
                &self.0,
                &[IoSlice::new(&bytes)],
                &mut attached,
                SendFlags::empty(),
            )
        })?;
        (&self.0).write_all(&bytes[sent..])
    }

    /// Fails once the other side is gone.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_HANDLES))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let mut length = [0; 4];
        let received = rustix::io::retry_on_intr(|| {
            let into = &mut [IoSliceMut::new(&mut length)];
            rustix::net::recvmsg(&self.0, into, &mut attached, RecvFlags::empty())
        })?;
        if received.bytes == 0 {
            return Err(io::Error::other("the helper process that started it was killed"));
        }
        let handles: Vec<OwnedFd> = match attached.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(handles)) => handles.collect(),
            _ => Vec::new(),
        };
        for handle in &handles {
            rustix::io::fcntl_setfd(handle, rustix::io::FdFlags::CLOEXEC)?;
        }
        (&self.0).read_exact(&mut length[received.bytes..])?;
        let mut body = vec![0; u32::from_le_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, handles))
    }
}
