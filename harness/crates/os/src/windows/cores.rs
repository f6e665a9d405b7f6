//! Counts the physical cores of the fastest kind.

use std::mem::offset_of;
use windows_sys::Win32::System::SystemInformation::{
    GetLogicalProcessorInformationEx, PROCESSOR_RELATIONSHIP, RelationProcessorCore,
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX as Record,
};

const SIZE_AT: usize = offset_of!(Record, Size);
/// A higher class is a faster core.
const CLASS_AT: usize =
    offset_of!(Record, Anonymous) + offset_of!(PROCESSOR_RELATIONSHIP, EfficiencyClass);
/// Room for thousands of cores.
const BUFFER_WORDS: usize = 32 << 10;

/// `None` if the system does not tell.
pub fn performance_cores() -> Option<usize> {
    let mut buffer = vec![0u64; BUFFER_WORDS];
    let mut len = size_of_val(&buffer[..]) as u32;
    // SAFETY: the call writes at most `len` bytes, and the buffer is aligned for its records.
    let result = unsafe {
        GetLogicalProcessorInformationEx(
            RelationProcessorCore,
            buffer.as_mut_ptr().cast(),
            &mut len,
        )
    };
    super::check(result).ok()?;
    let bytes: Vec<u8> =
        buffer.iter().flat_map(|word| word.to_ne_bytes()).take(len as usize).collect();
    let mut classes = Vec::new();
    let mut records = bytes.as_slice();
    while let Some(&class) = records.get(CLASS_AT) {
        classes.push(class);
        let size = u32::from_ne_bytes(*records[SIZE_AT..].first_chunk()?);
        records = records.get((size as usize).max(CLASS_AT)..)?;
    }
    let fastest = classes.iter().max()?;
    Some(classes.iter().filter(|&class| class == fastest).count())
}
