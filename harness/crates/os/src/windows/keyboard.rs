//! What the user types on the console. Its events can be read without a change of mode.

use crate::console_keys::{KeyEvent, Units};
use std::io;
use std::os::windows::io::AsRawHandle;
use windows_sys::Win32::System::Console::{
    INPUT_RECORD, KEY_EVENT, PeekConsoleInputW, ReadConsoleInputW,
};

const EVENTS_PER_READ: usize = 1024;

pub struct Keyboard(Units);

impl Keyboard {
    /// `None` unless standard input is a console.
    pub fn open() -> Option<Self> {
        has_event().map(|_| Self(Units::default()))
    }

    /// It never waits. `None` if there is nothing.
    pub fn typed(&mut self) -> Option<Vec<u8>> {
        while has_event()? {
            read_events()?.iter().filter_map(key_event).for_each(|event| self.0.add(event));
        }
        Some(self.0.take()).filter(|bytes| !bytes.is_empty())
    }
}

/// `None` if standard input is no console.
fn has_event() -> Option<bool> {
    let (mut record, mut count) = (INPUT_RECORD::default(), 0);
    // SAFETY: the call writes one record at most.
    let succeeded =
        unsafe { PeekConsoleInputW(io::stdin().as_raw_handle(), &mut record, 1, &mut count) };
    (succeeded != 0).then_some(count > 0)
}

/// It waits for the first one.
fn read_events() -> Option<Vec<INPUT_RECORD>> {
    let (mut records, mut count) = (vec![INPUT_RECORD::default(); EVENTS_PER_READ], 0);
    let console = io::stdin().as_raw_handle();
    // SAFETY: the call writes at most as many records as there is room for.
    let succeeded = unsafe {
        ReadConsoleInputW(console, records.as_mut_ptr(), records.len() as u32, &mut count)
    };
    records.truncate(count as usize);
    (succeeded != 0).then_some(records)
}

fn key_event(record: &INPUT_RECORD) -> Option<KeyEvent> {
    (u32::from(record.EventType) == KEY_EVENT).then_some(())?;
    // SAFETY: the type says which part of the union is in use, and the W function gives UTF-16.
    let (event, unit) = unsafe { (record.Event.KeyEvent, record.Event.KeyEvent.uChar.UnicodeChar) };
    Some(KeyEvent {
        is_down: event.bKeyDown != 0,
        repeats: event.wRepeatCount,
        key: event.wVirtualKeyCode,
        unit,
        modifiers: event.dwControlKeyState,
    })
}

pub fn restore_terminal() {}
