//! Ctrl-C and its kin.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, process, thread};

pub const INTERRUPTED_CODE: u8 = 130;
/// A command that has not wound up by now is blocked, as on a pipe that nobody writes.
const WIND_UP_TIME: Duration = Duration::from_secs(2);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on an interrupt sets [`interrupted`], and ends the process only if that is not enough.
pub fn catch_interrupts() -> io::Result<()> {
    for signal in super::interrupt_signals() {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    let watchdog = thread::Builder::new().spawn(|| {
        while !interrupted() {
            thread::sleep(Duration::from_millis(100));
        }
        thread::sleep(WIND_UP_TIME);
        super::restore_terminal();
        process::exit(INTERRUPTED_CODE.into())
    });
    watchdog.map(drop)
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
