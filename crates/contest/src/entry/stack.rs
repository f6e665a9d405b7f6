use std::{env, fs};

const WANTED_BYTES: u64 = 512 << 20;

/// The stack for a thread that runs `solve`, or `None` if the main thread's will do.
///
/// The local judge sizes the stack by the memory limit, through the two variables. Elsewhere a
/// thread's stack, unlike the main one, counts in full against a cap on address space.
pub fn thread_bytes() -> Option<u64> {
    if env::var_os("CONTEST_STACK_READY").is_some() {
        return None;
    }
    if let Ok(bytes) = env::var("CONTEST_STACK_BYTES") {
        return bytes.parse().ok();
    }
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let limit = |name: &str| {
        let value = limits.split(name).nth(1)?.split_whitespace().next()?;
        Some(value.parse().unwrap_or(u64::MAX))
    };
    let bytes = WANTED_BYTES.min(limit("Max address space").unwrap_or(u64::MAX) / 4);
    (limit("Max stack size").unwrap_or(0) < bytes).then_some(bytes)
}
