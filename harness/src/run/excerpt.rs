//! The start and the end of a stream of any length.

const KEPT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub total_bytes: u64,
}

impl Excerpt {
    pub fn of(bytes: &[u8]) -> Self {
        let mut excerpt = Self::default();
        excerpt.push(bytes);
        excerpt
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(KEPT_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    pub fn is_whole(&self) -> bool {
        self.total_bytes == (self.head.len() + self.tail.len()) as u64
    }

    /// What was kept. A gap in the middle is a line break.
    pub fn bytes(&self) -> Vec<u8> {
        [&self.head[..], if self.is_whole() { b"" } else { b"\n" }, &self.tail].concat()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }
}
