//! Tells a process that waits for a core from one that is blocked.

use parking_lot::Mutex;
use std::time::{Duration, Instant};
use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

/// Windows describes all processes at once, which takes milliseconds, so samplers share a look.
const SHELF_LIFE: Duration = Duration::from_millis(40);
/// Ready, Running, Standby and DeferredReady in KTHREAD_STATE.
const RUNNABLE_STATES: [u32; 4] = [1, 2, 3, 7];
const STATUS_INFO_LENGTH_MISMATCH: i32 = 0xC000_0004_u32 as i32;

static LAST_LOOK: Mutex<Option<(Instant, Vec<usize>)>> = Mutex::new(None);

pub fn any_runnable(process_ids: &[usize]) -> bool {
    let mut last = LAST_LOOK.lock();
    last.take_if(|(taken, _)| taken.elapsed() > SHELF_LIFE);
    let (_, runnable) = last.get_or_insert_with(|| {
        let runnable = runnable_processes();
        (Instant::now(), runnable)
    });
    process_ids.iter().any(|id| runnable.contains(id))
}

fn runnable_processes() -> Vec<usize> {
    let Some(table) = process_table() else { return Vec::new() };
    let mut entry = table.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
    let mut runnable = Vec::new();
    loop {
        // SAFETY: the table is a chain of entries, each followed by its threads. Nothing
        // promises that they are aligned.
        unsafe {
            let process = entry.read_unaligned();
            let first_thread = entry.add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            let mut states = (0..process.NumberOfThreads as usize)
                .map(|at| first_thread.add(at).read_unaligned().ThreadState);
            if states.any(|state| RUNNABLE_STATES.contains(&state)) {
                runnable.push(process.UniqueProcessId as usize);
            }
            match process.NextEntryOffset {
                0 => return runnable,
                offset => entry = entry.byte_add(offset as usize),
            }
        }
    }
}

fn process_table() -> Option<Vec<u64>> {
    let mut table = vec![0u64; 64 << 10];
    loop {
        let into = table.as_mut_ptr().cast();
        let size = size_of_val(table.as_slice()) as u32;
        // SAFETY: the call writes no more than `size` bytes.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, into, size, &mut 0) } {
            STATUS_INFO_LENGTH_MISMATCH => table.resize(table.len() * 2, 0),
            status => return (status >= 0).then_some(table),
        }
    }
}
