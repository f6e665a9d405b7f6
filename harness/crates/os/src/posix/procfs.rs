//! Live figures from `/proc`. Field numbers are those of proc_pid_stat(5).

use crate::Sample;
use rustix::process::Pid;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

/// Far more than the fields that are used here can fill.
const STAT_BYTES: usize = 1024;
const FIRST_NUMBER: usize = 4;
const LAST_NUMBER: usize = 24;

/// The start of a `stat` file.
struct Stat {
    is_runnable: bool,
    numbers: [u64; LAST_NUMBER + 1],
}

impl Stat {
    /// In one call and one pass, since this takes its time from the running solutions.
    fn read(dir: &Path) -> Option<Self> {
        let mut buffer = [0; STAT_BYTES];
        let len = File::open(dir.join("stat")).ok()?.read(&mut buffer).ok()?;
        // The second field is a name in brackets, which may itself hold brackets and blanks.
        let name_end = memchr::memrchr(b')', &buffer[..len])?;
        let (state, rest) = str::from_utf8(&buffer[name_end + 1..len]).ok()?.split_at_checked(3)?;
        let mut numbers = [0; LAST_NUMBER + 1];
        for (number, text) in numbers[FIRST_NUMBER..].iter_mut().zip(rest.split(' ')) {
            *number = text.parse().unwrap_or(0);
        }
        Some(Self { is_runnable: state == " R ", numbers })
    }
}

pub fn sample(pid: Pid) -> Option<Sample> {
    let dir = Path::new("/proc").join(pid.as_raw_pid().to_string());
    let stat = Stat::read(&dir)?;
    let ticks: u64 = stat.numbers[14..=17].iter().sum();
    let any_thread_runnable = || {
        let mut threads = fs::read_dir(dir.join("task")).into_iter().flatten().flatten();
        threads.any(|thread| Stat::read(&thread.path()).is_some_and(|stat| stat.is_runnable))
    };
    let own = Sample {
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident_bytes: stat.numbers[24] * rustix::param::page_size() as u64,
        runnable: stat.is_runnable || (stat.numbers[20] > 1 && any_thread_runnable()),
    };
    let children = fs::read_to_string(dir.join(format!("task/{}/children", pid.as_raw_pid())));
    let children = children.unwrap_or_default();
    let children = children.split_whitespace().filter_map(|it| Pid::from_raw(it.parse().ok()?));
    Some(children.filter_map(sample).fold(own, Sample::with))
}

/// This process's children.
pub fn children() -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let children = entries.filter_map(|entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        (Stat::read(&entry.path())?.numbers[4] == u64::from(std::process::id())).then_some(pid)
    });
    children.collect()
}
