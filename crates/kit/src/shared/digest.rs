//! Tells inputs and answers apart, so that a stress test can count them.

/// The two digests of one case, as a worker logs them.
pub const RECORD_BYTES: usize = 16;

const EMPTY: u64 = 0xcbf2_9ce4_8422_2325;

/// FNV-1a.
fn extended(digest: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(digest, |it, &byte| (it ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub fn of_input(input: &[u8]) -> u64 {
    extended(EMPTY, input)
}

/// A line that repeats counts once, so `No` for each of many tests is the answer `No`.
pub fn of_answer(answer: &[u8]) -> u64 {
    let mut previous: &[u8] = &[];
    let mut digest = EMPTY;
    for line in answer.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        if !line.is_empty() && line != previous {
            (previous, digest) = (line, extended(extended(digest, line), b"\n"));
        }
    }
    digest
}

pub fn record(input: &[u8], answer: &[u8]) -> [u8; RECORD_BYTES] {
    (u128::from(of_answer(answer)) << 64 | u128::from(of_input(input))).to_le_bytes()
}

/// The digests of the input and of the answer.
pub fn of_record(record: [u8; RECORD_BYTES]) -> (u64, u64) {
    let both = u128::from_le_bytes(record);
    (both as u64, (both >> 64) as u64)
}
