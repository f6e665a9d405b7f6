//! Messages, with open files attached, between the harness and a launcher.

use crate::os::{Exit, Launch};
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

pub const MAX_HANDLES: usize = 6;
const MAX_MESSAGE_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
pub enum Request {
    Start(Launch),
    Stop,
}

/// Every `Start` gets exactly one, when the process and all its descendants are gone.
pub type Reply = Result<Exit, String>;

pub struct Channel {
    pub socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; MAX_MESSAGE_BYTES] }
    }

    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Self::new(ours), theirs))
    }

    pub fn send(&self, message: &impl Serialize, handles: &[OwnedFd]) -> io::Result<()> {
        let handles: Vec<BorrowedFd> = handles.iter().map(AsFd::as_fd).collect();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_HANDLES))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&handles));
        let bytes = serde_json::to_vec(message)?;
        rustix::net::sendmsg(
            &self.socket,
            &[IoSlice::new(&bytes)],
            &mut attached,
            SendFlags::NOSIGNAL,
        )?;
        Ok(())
    }

    /// Fails once the other side is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_HANDLES))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let into = &mut [IoSliceMut::new(&mut self.buffer)];
        let len =
            rustix::net::recvmsg(&self.socket, into, &mut attached, RecvFlags::CMSG_CLOEXEC)?.bytes;
        if len == 0 {
            return Err(io::Error::other("the launcher process was killed"));
        }
        let handles = match attached.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(handles)) => handles.collect(),
            _ => Vec::new(),
        };
        Ok((serde_json::from_slice(&self.buffer[..len])?, handles))
    }
}
