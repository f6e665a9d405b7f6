//! Live figures from `/proc`. Field numbers are those of proc_pid_stat(5).

use crate::Sample;
use rustix::process::Pid;
use std::fs;
use std::path::Path;
use std::time::Duration;

/// The fields of a `stat` file from the third on.
struct Stat(Vec<String>);

impl Stat {
    fn read(dir: &Path) -> Option<Self> {
        let bytes = fs::read(dir.join("stat")).ok()?;
        // The second field is a name in brackets, which may itself hold brackets and blanks.
        let text = String::from_utf8_lossy(&bytes);
        let (_, rest) = text.rsplit_once(") ")?;
        Some(Self(rest.split(' ').map(String::from).collect()))
    }

    fn is_runnable(&self) -> bool {
        self.0[0] == "R"
    }

    fn number(&self, field: usize) -> u64 {
        self.0.get(field - 3).and_then(|text| text.parse().ok()).unwrap_or(0)
    }
}

pub fn sample(pid: Pid) -> Option<Sample> {
    let dir = Path::new("/proc").join(pid.as_raw_pid().to_string());
    let stat = Stat::read(&dir)?;
    let ticks: u64 = (14..=17).map(|field| stat.number(field)).sum();
    let any_thread_runnable = || {
        let mut threads = fs::read_dir(dir.join("task")).into_iter().flatten().flatten();
        threads.any(|thread| Stat::read(&thread.path()).is_some_and(|stat| stat.is_runnable()))
    };
    let own = Sample {
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident_bytes: stat.number(24) * rustix::param::page_size() as u64,
        runnable: stat.is_runnable() || (stat.number(20) > 1 && any_thread_runnable()),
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
        (Stat::read(&entry.path())?.number(4) == u64::from(std::process::id())).then_some(pid)
    });
    children.collect()
}
