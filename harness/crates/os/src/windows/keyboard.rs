//! What the user types on the console. The C runtime reads it without a change of mode.

use std::ffi::c_int;
use std::io::{self, IsTerminal};

unsafe extern "C" {
    safe fn _kbhit() -> c_int;
    safe fn _getwch() -> u16;
}

pub struct Keyboard(());

impl Keyboard {
    /// `None` unless the user types to this process.
    pub fn open() -> Option<Self> {
        io::stdin().is_terminal().then_some(Self(()))
    }

    /// It never waits. `None` if there is nothing.
    pub fn typed(&self) -> Option<Vec<u8>> {
        let units: Vec<u16> = std::iter::from_fn(|| (_kbhit() != 0).then(|| _getwch())).collect();
        // An arrow key or a function key is two codes, of which this is the first.
        let is_special = matches!(units[..], [0 | 0xe0, _]);
        (!units.is_empty() && !is_special).then(|| String::from_utf16_lossy(&units).into_bytes())
    }
}

pub fn restore_terminal() {}
