//! Takes over the pipes that another program made for its child.

use super::Handle;
use super::channel::Channel;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

pub struct Handover(UnixListener);

impl Handover {
    /// Awaits the helper that is started with `address`, a path that is still free.
    pub fn new(address: &Path) -> io::Result<Self> {
        let listener = UnixListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    /// The helper's stdin and stdout, once it has called.
    pub fn take(&self) -> io::Result<Option<(Handle, Handle)>> {
        let socket = match self.0.accept() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
            accepted => accepted?.0,
        };
        socket.set_nonblocking(false)?;
        let ((), handles) = Channel(socket).receive()?;
        let [stdin, stdout] = handles.try_into().map_err(|_| ErrorKind::InvalidData)?;
        Ok(Some((stdin, stdout)))
    }
}

pub fn give_streams(address: &Path) -> io::Result<()> {
    Channel(UnixStream::connect(address)?).send(&(), &[io::stdin().as_fd(), io::stdout().as_fd()])
}
