//! A Job Object, which holds a process and all that it starts.

use super::{check, threads};
use crate::{Sample, Usage};
use std::io;
use std::os::windows::io::{
    AsHandle, AsRawHandle, BorrowedHandle, HandleOrNull, OwnedHandle, RawHandle,
};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
};

/// The exit code of a process that [`Job::kill`] ended.
pub const KILLED_CODE: u32 = 0x6761_766C;
const MAX_SAMPLED_PROCESSES: usize = 64;

// std does not hand out the first thread of a child, which `ResumeThread` would need.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// JOBOBJECT_BASIC_PROCESS_ID_LIST, with room for its list.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_SAMPLED_PROCESSES],
}

/// Closing it kills its processes, and Windows closes it however the harness ends.
pub struct Job(OwnedHandle);

impl Job {
    /// The process is in the job before its first instruction runs.
    pub fn start(command: &mut Command, creation_flags: u32) -> io::Result<(Self, Child)> {
        let job = Self::new()?;
        let mut child = command.creation_flags(creation_flags | CREATE_SUSPENDED).spawn()?;
        // SAFETY: both handles are open.
        let running = unsafe {
            check(AssignProcessToJobObject(job.0.as_raw_handle(), child.as_raw_handle()))
                .and_then(|()| check(i32::from(NtResumeProcess(child.as_raw_handle()) >= 0)))
        };
        running.inspect_err(|_| _ = child.kill())?;
        Ok((job, child))
    }

    fn new() -> io::Result<Self> {
        // SAFETY: the new handle has no other owner.
        let job = Self(unsafe {
            // Children inherit the mode, so a crash or a missing library opens no dialog box.
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            owned(CreateJobObjectW(std::ptr::null(), std::ptr::null()))?
        });
        job.set_flags(
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        )?;
        Ok(job)
    }

    /// Microsoft's linker leaves a server behind, which other links may be using.
    pub fn spare_the_rest(&self) {
        _ = self.set_flags(0);
    }

    fn set_flags(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let from = (&raw const limits).cast();
        let size = size_of_val(&limits) as u32;
        // SAFETY: the handle is open, and `limits` is of the class that is named.
        check(unsafe {
            SetInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                from,
                size,
            )
        })
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), KILLED_CODE) };
    }

    /// `previous_cpu` spares a busy job the costly look at its threads.
    pub fn sample(&self, previous_cpu: Duration) -> Sample {
        // SAFETY: `ProcessList` has the layout of that class.
        let list: ProcessList = unsafe { self.query(JobObjectBasicProcessIdList) };
        let ids = &list.ids[..MAX_SAMPLED_PROCESSES.min(list.listed as usize)];
        let peak = |&id: &usize| {
            // SAFETY: the new handle has no other owner.
            let process =
                unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32)) };
            process.map_or(0, |process| peak_working_set(process.as_handle()))
        };
        let cpu = self.cpu();
        Sample {
            cpu,
            resident_bytes: ids.iter().map(peak).max().unwrap_or(0),
            runnable: cpu > previous_cpu || threads::any_runnable(ids),
        }
    }

    /// The final figures, once `main` has ended.
    pub fn usage(&self, main: BorrowedHandle, started: Instant) -> Usage {
        Usage {
            cpu: self.cpu(),
            wall: started.elapsed(),
            peak_bytes: peak_working_set(main),
            ..Usage::default()
        }
    }

    fn cpu(&self) -> Duration {
        // SAFETY: the type is the one of that class.
        let totals: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            unsafe { self.query(JobObjectBasicAccountingInformation) };
        // The unit is 100 ns.
        Duration::from_nanos((totals.TotalUserTime + totals.TotalKernelTime) as u64 * 100)
    }

    /// What cannot be read stays zero. `T` must be plain integers, laid out as `class` requires.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: the caller vouches for `T`, and the call writes no more than its size.
        unsafe {
            let mut info: T = std::mem::zeroed();
            let into = (&raw mut info).cast();
            let size = size_of::<T>() as u32;
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                into,
                size,
                std::ptr::null_mut(),
            );
            info
        }
    }
}

/// Unlike a job's own figure, this leaves out pages that were never touched.
fn peak_working_set(process: BorrowedHandle) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call writes no more than `size` bytes.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters.PeakWorkingSetSize as u64
}

/// `handle` must be null, or open and without an owner.
pub unsafe fn owned(handle: RawHandle) -> io::Result<OwnedHandle> {
    // SAFETY: the caller vouches for it.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}
