//! The limits that the kernel enforces on a new process.

use crate::Limits;
use rustix::process::Resource;

pub struct ResourceLimits {
    core: libc::rlimit,
    stack: libc::rlimit,
    /// `None` keeps the limit that the harness inherited.
    file_size: Option<libc::rlimit>,
}

impl ResourceLimits {
    pub fn of(limits: &Limits) -> Self {
        // Linux ignores a limit of 0 when cores go to a program, and takes exactly 1 for "never".
        let no_core = u64::from(cfg!(target_os = "linux"));
        Self {
            core: nearest_allowed(Resource::Core, no_core),
            stack: nearest_allowed(Resource::Stack, limits.stack_bytes),
            file_size: limits.file_bytes.map(|bytes| nearest_allowed(Resource::Fsize, bytes)),
        }
    }

    /// It is safe between fork and exec.
    pub fn apply(&self) {
        // SAFETY: each pointer is valid for its call.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &self.core);
            libc::setrlimit(libc::RLIMIT_STACK, &self.stack);
            if let Some(file_size) = &self.file_size {
                libc::setrlimit(libc::RLIMIT_FSIZE, file_size);
            }
        }
    }
}

fn nearest_allowed(resource: Resource, wanted: u64) -> libc::rlimit {
    let maximum = rustix::process::getrlimit(resource).maximum;
    let rlim_max = maximum.map_or(libc::RLIM_INFINITY, |it| it as libc::rlim_t);
    libc::rlimit { rlim_cur: rlim_max.min(wanted as libc::rlim_t), rlim_max }
}
