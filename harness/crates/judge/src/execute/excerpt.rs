//! A stream of any length: all of it up to a limit, and then its end.

use serde::{Deserialize, Serialize};

const HEAD_BYTES: usize = 16 << 20;
const TAIL_BYTES: usize = 8 << 10;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Excerpt {
    #[serde(with = "crate::bytes_as_text")]
    head: Vec<u8>,
    #[serde(with = "crate::bytes_as_text")]
    tail: Vec<u8>,
    pub total_bytes: u64,
}

impl Excerpt {
    #[cfg(test)]
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let mut excerpt = Self::default();
        excerpt.push(bytes);
        excerpt
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(HEAD_BYTES - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.total_bytes == (self.head.len() + self.tail.len()) as u64
    }

    /// What was kept. A gap in the middle is a line break.
    pub fn bytes(&self) -> Vec<u8> {
        [&self.head[..], if self.is_whole() { b"" } else { b"\n" }, &self.tail].concat()
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// The end, where a crash leaves its message.
    pub fn last_words(&self) -> String {
        let from_head = self.head.len().saturating_sub(TAIL_BYTES - self.tail.len());
        String::from_utf8_lossy(&[&self.head[from_head..], &self.tail].concat()).into_owned()
    }
}
