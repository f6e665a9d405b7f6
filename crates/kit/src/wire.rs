//! Messages to and from the harness: a tag byte, a field count, then each field as a
//! little-endian `u64` length and its bytes. `harness/crates/stress/src/peer.rs` is the other end.
//!
//! A harness that sets `GAVEL_PROTOCOL` is first told this crate's version, in a `V` message.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};

const VERSION: u64 = 4;

pub struct Wire {
    requests: BufReader<File>,
    replies: BufWriter<Pipe>,
}

struct Pipe(File);

impl Write for Pipe {
    /// On macOS a named pipe holds 8 KiB, and a write wakes the reader only when it is complete.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let most = if cfg!(target_os = "macos") { 4096 } else { bytes.len() };
        self.0.write(&bytes[..bytes.len().min(most)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Wire {
    /// Opens the channels by path, which leaves the standard streams to the user's code.
    pub fn open(requests: &str, replies: &str) -> io::Result<Self> {
        let mut wire = Self {
            requests: BufReader::new(File::open(requests)?),
            replies: BufWriter::with_capacity(
                64 << 10,
                Pipe(File::options().write(true).open(replies)?),
            ),
        };
        if std::env::var_os("GAVEL_PROTOCOL").is_some() {
            wire.send(b'V', &[&VERSION.to_le_bytes()])?;
        }
        Ok(wire)
    }

    /// Flushes the replies so far and waits for the next request.
    pub fn receive(&mut self) -> io::Result<(u8, Vec<Vec<u8>>)> {
        self.flush()?;
        let mut head = [0; 2];
        self.requests.read_exact(&mut head)?;
        let fields = (0..head[1]).map(|_| {
            let mut len = [0; 8];
            self.requests.read_exact(&mut len)?;
            let mut field = vec![0; u64::from_le_bytes(len) as usize];
            self.requests.read_exact(&mut field)?;
            Ok(field)
        });
        Ok((head[0], fields.collect::<io::Result<_>>()?))
    }

    pub fn send(&mut self, tag: u8, fields: &[&[u8]]) -> io::Result<()> {
        // The harness must see a stray `print!` before it trusts a reply.
        io::stdout().flush()?;
        self.replies.write_all(&[tag, fields.len() as u8])?;
        for field in fields {
            self.replies.write_all(&(field.len() as u64).to_le_bytes())?;
            self.replies.write_all(field)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.replies.flush()
    }
}

pub fn numbers(field: &[u8]) -> Vec<u64> {
    let (words, _) = field.as_chunks();
    words.iter().map(|&word| u64::from_le_bytes(word)).collect()
}
