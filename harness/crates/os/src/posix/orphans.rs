//! Linux's ways to keep hold of processes that POSIX would lose.

use super::procfs;
use rustix::process::{self, Signal, WaitOptions};
use std::time::Duration;

/// Makes descendants that leave their process group come back to this process when their parent
/// dies. Returns whether it did; the portable back end does without.
pub fn adopt() -> bool {
    let is_wanted = std::env::var_os("GAVEL_BACKEND").is_none_or(|name| name != "posix");
    is_wanted && process::set_child_subreaper(Some(process::getpid())).is_ok()
}

/// It is safe between fork and exec.
pub fn die_with_parent() {
    _ = process::set_parent_process_death_signal(Some(Signal::KILL));
}

pub fn kill_all() {
    // This fails once no child is left, which is nearly always at once.
    while let Ok(reaped) = process::wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            for orphan in procfs::children() {
                _ = process::kill_process(orphan, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
