//! Live figures on macOS. The fields are those of `proc_taskinfo` in <sys/proc_info.h>, which the
//! kernel's `fill_taskprocinfo` fills with times in Mach ticks and sizes in bytes.

use crate::Sample;
use rustix::process::Pid;
use std::time::Duration;

const MAX_CHILDREN: usize = 64;

/// `mach_timebase_info` in <mach/mach_time.h>. A tick is `numer / denom` nanoseconds.
#[repr(C)]
struct Timebase {
    numer: u32,
    denom: u32,
}

unsafe extern "C" {
    fn mach_timebase_info(info: *mut Timebase) -> libc::c_int;
}

pub fn sample(pid: Pid) -> Option<Sample> {
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    let mut timebase = Timebase { numer: 1, denom: 1 };
    // SAFETY: both structures are plain integers, and each call gets a pointer to a whole one.
    let info = unsafe {
        let mut info: libc::proc_taskinfo = std::mem::zeroed();
        let into = (&raw mut info).cast();
        if libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, into, size) != size {
            return None;
        }
        mach_timebase_info(&mut timebase);
        info
    };
    let ticks = u128::from(info.pti_total_user + info.pti_total_system);
    let nanos = ticks * u128::from(timebase.numer) / u128::from(timebase.denom);
    let own = Sample {
        cpu: Duration::from_nanos(nanos as u64),
        resident_bytes: info.pti_resident_size,
        runnable: info.pti_numrunning > 0,
    };
    Some(children(pid).filter_map(sample).fold(own, Sample::with))
}

fn children(parent: Pid) -> impl Iterator<Item = Pid> {
    let mut pids: [libc::pid_t; MAX_CHILDREN] = [0; MAX_CHILDREN];
    let size = size_of_val(&pids) as libc::c_int;
    // SAFETY: the call writes at most `size` bytes. The places that it leaves stay 0, no process.
    unsafe { libc::proc_listchildpids(parent.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
    pids.into_iter().filter_map(Pid::from_raw)
}
