//! Counts the physical cores of the fastest kind.

/// Of those that this process may run on. `None` if the system does not tell.
#[cfg(target_os = "linux")]
pub fn performance_cores() -> Option<usize> {
    use std::collections::HashSet;
    use std::fs::read_to_string;

    /// ARM's middle cores are within this share of its fastest, and its little ones far below.
    const FAST_SHARE: f64 = 0.7;
    let status = read_to_string("/proc/self/status").ok()?;
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?;
    let mut cpus = parse_list(allowed)?;
    // Only Intel's hybrid processors have this list.
    if let Some(slow) =
        read_to_string("/sys/devices/cpu_atom/cpus").ok().and_then(|it| parse_list(&it))
    {
        cpus.retain(|cpu| !slow.contains(cpu));
    }
    let property = |cpu: usize, name: &str| {
        read_to_string(format!("/sys/devices/system/cpu/cpu{cpu}/{name}")).ok()
    };
    let capacity = |cpu: usize| {
        property(cpu, "cpu_capacity").and_then(|it| it.trim().parse().ok()).unwrap_or(0.0)
    };
    let fastest = cpus.iter().map(|&cpu| capacity(cpu)).reduce(f64::max)?;
    let fast = cpus.into_iter().filter(|&cpu| capacity(cpu) >= fastest * FAST_SHARE);
    let cores: HashSet<String> =
        fast.filter_map(|cpu| property(cpu, "topology/thread_siblings_list")).collect();
    Some(cores.len()).filter(|&count| count > 0)
}

/// A list such as `0-3,8`.
#[cfg(target_os = "linux")]
fn parse_list(text: &str) -> Option<Vec<usize>> {
    let mut numbers = Vec::new();
    for range in text.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        numbers.extend(first.parse::<usize>().ok()?..=last.parse().ok()?);
    }
    Some(numbers)
}

#[cfg(target_os = "macos")]
pub fn performance_cores() -> Option<usize> {
    let number = |name: &std::ffi::CStr| {
        let mut value: libc::c_int = 0;
        let mut size = size_of::<libc::c_int>();
        let into = (&raw mut value).cast();
        // SAFETY: the call writes at most `size` bytes to `value`.
        let failed =
            unsafe { libc::sysctlbyname(name.as_ptr(), into, &mut size, std::ptr::null_mut(), 0) };
        (failed == 0 && value > 0).then_some(value as usize)
    };
    // Level 0 is the fastest. Systems before macOS 12 have no levels.
    number(c"hw.perflevel0.physicalcpu").or_else(|| number(c"hw.physicalcpu"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn lists_have_ranges_and_single_numbers() {
        assert_eq!(super::parse_list("\t0-2,8\n"), Some(vec![0, 1, 2, 8]));
        assert_eq!(super::parse_list(""), None);
    }
}
