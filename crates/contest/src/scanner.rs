use crate::{Error, Readable, Result, ScanError};
use std::convert::{TryFrom, TryInto};
use std::fmt::Debug;
use std::io::BufRead;
use std::ops::RangeBounds;
use std::str::{FromStr, from_utf8};

const BOM: &[u8] = b"\xEF\xBB\xBF";
const MAX_NUMBER_BYTES: usize = 4096;

/// Reads values separated by blanks, never waiting for more than the one asked for.
pub struct Scanner<R> {
    reader: R,
    stream: &'static str,
    line: usize,
    mid_line: bool,
    /// Bytes that began like a byte-order mark but are text. `None` until the first read.
    held: Option<&'static [u8]>,
    token: Vec<u8>,
    /// The last value, if it was parsed in place and so is not in `token`.
    integer: Option<i64>,
}

impl<R: BufRead> Scanner<R> {
    pub fn new(reader: R) -> Self {
        Self::named(reader, "input")
    }

    /// A scanner whose errors call the text `stream`.
    pub fn named(reader: R, stream: &'static str) -> Self {
        Self { reader, stream, line: 1, mid_line: false, held: None, token: vec![], integer: None }
    }

    #[inline]
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read_from(self)
    }

    pub fn read_in<T>(&mut self, range: impl RangeBounds<T> + Debug) -> Result<T>
    where
        T: Readable + PartialOrd,
    {
        match self.read() {
            Ok(value) if range.contains(&value) => Ok(value),
            Err(error) if !error.is::<ScanError>() => Err(error),
            _ => Err(self.reject(&format!("{} in {range:?}", std::any::type_name::<T>()))),
        }
    }

    pub fn vec<T: Readable>(&mut self, len: usize) -> Result<Vec<T>> {
        (0..len).map(|_| self.read()).collect()
    }

    pub fn matrix<T: Readable>(&mut self, rows: usize, columns: usize) -> Result<Vec<Vec<T>>> {
        (0..rows).map(|_| self.vec(columns)).collect()
    }

    /// An index that the text counts from one, counted from zero. A 0 is an error.
    pub fn one_based(&mut self) -> Result<usize> {
        let index: usize = self.read()?;
        index.checked_sub(1).ok_or_else(|| self.reject("an index from 1 up"))
    }

    pub fn one_based_vec(&mut self, len: usize) -> Result<Vec<usize>> {
        (0..len).map(|_| self.one_based()).collect()
    }

    /// Such as the edges of a graph.
    pub fn one_based_pairs(&mut self, len: usize) -> Result<Vec<(usize, usize)>> {
        (0..len).map(|_| Ok((self.one_based()?, self.one_based()?))).collect()
    }

    /// A word of exactly `len` bytes.
    pub fn row(&mut self, len: usize) -> Result<Vec<u8>> {
        let wanted = format!("a row of {len} characters");
        match self.word(len, &wanted)? {
            row if row.len() == len => Ok(row.to_vec()),
            _ => Err(self.reject(&wanted)),
        }
    }

    pub fn grid(&mut self, rows: usize, columns: usize) -> Result<Vec<Vec<u8>>> {
        (0..rows).map(|_| self.row(columns)).collect()
    }

    /// The rest of this line or, if a value ended this one, the next line.
    pub fn line(&mut self) -> Result<String> {
        if self.mid_line {
            self.take(usize::MAX, |byte| byte != b'\n' && is_blank(byte))?;
            self.line += self.take(1, |byte| byte == b'\n')?.len();
        }
        self.take(usize::MAX, |byte| byte != b'\n')?;
        let ended = !self.fill()?.is_empty();
        let text = match from_utf8(&self.token) {
            Ok(text) if ended || !text.is_empty() => text.trim_end_matches('\r').to_owned(),
            _ => return Err(self.reject("a line of UTF-8 text")),
        };
        self.line += self.take(1, |byte| byte == b'\n')?.len();
        self.mid_line = false;
        Ok(text)
    }

    /// Skips blanks and tells whether nothing else is left.
    pub fn at_end(&mut self) -> Result<bool> {
        while let Some(&byte) = self.fill()?.first() {
            if !is_blank(byte) {
                return Ok(false);
            }
            self.line += usize::from(byte == b'\n');
            self.mid_line &= byte != b'\n';
            self.consume(1);
        }
        Ok(true)
    }

    /// Fails if anything but blanks is left.
    pub fn finish(&mut self) -> Result<()> {
        if self.at_end()? {
            return Ok(());
        }
        self.take(MAX_NUMBER_BYTES, |byte| !is_blank(byte))?;
        Err(self.reject("nothing more"))
    }

    /// An error saying that the value just read is not what was `wanted`.
    #[cold]
    pub fn reject(&self, wanted: &str) -> Error {
        let mut found = String::from_utf8_lossy(&self.token).into_owned();
        if let Some((cut, _)) = found.char_indices().nth(120) {
            found.replace_range(cut.., "...");
        }
        Box::new(ScanError {
            stream: self.stream,
            line: self.line,
            wanted: wanted.to_owned(),
            found: self.integer.map_or(found, |value| value.to_string()),
        })
    }

    /// The fast path: up to 18 digits, in a window whose fixed size spares all bounds checks.
    #[inline]
    pub(crate) fn buffered_integer<T: TryFrom<i64>>(&mut self) -> Option<T> {
        self.held.filter(|held| held.is_empty())?;
        let bytes: &[u8; 32] = self.reader.fill_buf().ok()?.get(..32)?.try_into().ok()?;
        let (mut at, mut lines) = (0, 0);
        while at < 3 && is_blank(bytes[at]) {
            lines += usize::from(bytes[at] == b'\n');
            at += 1;
        }
        let digits: &[u8; 19] = bytes[at..].get(..19)?.try_into().ok()?;
        let sign = i64::from(digits[0] == b'-');
        // A minus becomes a leading zero. To skip it, the processor would have to wait for `sign`.
        let to_zero = sign as u64 * u64::from(b'-' ^ b'0');
        let head = u64::from_le_bytes(digits[..8].try_into().ok()?) ^ to_zero;
        let (mut value, mut len) = leading_digits(head)?;
        while len < 18 && digits[len].is_ascii_digit() {
            value = value * 10 + i64::from(digits[len] & 15);
            len += 1;
        }
        if !is_blank(digits[len]) || value < sign {
            return None;
        }
        let value = if sign == 1 { -value } else { value };
        let fitted = T::try_from(value).ok()?;
        self.reader.consume(at + len);
        self.line += lines;
        (self.mid_line, self.integer) = (true, Some(value));
        Some(fitted)
    }

    pub(crate) fn number<T: FromStr>(&mut self, valid: fn(&T) -> bool) -> Result<T> {
        let wanted = std::any::type_name::<T>();
        let text = from_utf8(self.word(MAX_NUMBER_BYTES, wanted)?).ok();
        let value = text.and_then(|text| text.parse().ok()).filter(valid);
        value.ok_or_else(|| self.reject(wanted))
    }

    pub(crate) fn character(&mut self) -> Result<char> {
        self.at_end()?;
        let lead = self.fill()?.first().map_or(0, |byte| byte.leading_ones());
        self.mid_line = true;
        let text = from_utf8(self.take(lead.max(1) as usize, |byte| !is_blank(byte))?);
        let first = text.ok().and_then(|text| text.chars().next());
        first.ok_or_else(|| self.reject("char"))
    }

    pub(crate) fn word(&mut self, max: usize, wanted: &str) -> Result<&[u8]> {
        self.at_end()?;
        self.mid_line = true;
        match self.take(max.saturating_add(128), |b| !is_blank(b))?.len() {
            len if len == 0 || len > max => Err(self.reject(wanted)),
            _ => Ok(&self.token),
        }
    }

    fn take(&mut self, max: usize, keep: impl Fn(u8) -> bool) -> Result<&[u8]> {
        let mut token = std::mem::take(&mut self.token);
        token.clear();
        while token.len() < max {
            let bytes = self.fill()?;
            let room = bytes.iter().take(max - token.len());
            let len = room.take_while(|&&byte| keep(byte)).count();
            if len == 0 {
                break;
            }
            token.extend_from_slice(&bytes[..len]);
            self.consume(len);
        }
        (self.token, self.integer) = (token, None);
        Ok(&self.token)
    }

    fn fill(&mut self) -> Result<&[u8]> {
        if self.held.is_none() {
            let mut seen = 0;
            while seen < BOM.len() && self.reader.fill_buf()?.first() == Some(&BOM[seen]) {
                self.reader.consume(1);
                seen += 1;
            }
            self.held = Some(&BOM[..seen % BOM.len()]);
        }
        match self.held {
            Some(held @ [_, ..]) => Ok(held),
            _ => Ok(self.reader.fill_buf()?),
        }
    }

    fn consume(&mut self, len: usize) {
        match &mut self.held {
            Some(held @ [_, ..]) => *held = &held[len..],
            _ => self.reader.consume(len),
        }
    }
}

/// The value and length of up to eight digits, summed in pairs, then fours.
#[inline]
fn leading_digits(bytes: u64) -> Option<(i64, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let word = bytes ^ (ONES * 0x30);
    let len = ((word | word.wrapping_add(ONES * 6)) & (ONES * 0xF0)).trailing_zeros() / 8;
    let word = word.checked_shl(64 - 8 * len)?;
    let word = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let word = (word.wrapping_mul(100 << 16 | 1) >> 16) & 0xFFFF_0000_FFFF;
    Some(((word.wrapping_mul(10_000 << 32 | 1) >> 32) as i64, len as usize))
}

#[inline]
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
