//! Turns the key events of the Windows console into the bytes that a Unix terminal would send.

use std::ops::Range;

/// Virtual-key codes.
const ALT: u16 = 0x12;
const END: u16 = 0x23;
const HOME: u16 = 0x24;
const LEFT: u16 = 0x25;
const UP: u16 = 0x26;
const RIGHT: u16 = 0x27;
const DOWN: u16 = 0x28;
const DELETE: u16 = 0x2e;
/// Bits of `modifiers`, for the keys on both sides.
const ALT_HELD: u32 = 0b0011;
const CTRL_HELD: u32 = 0b1100;
const HIGH_SURROGATES: Range<u16> = 0xd800..0xdc00;

/// The fields of a `KEY_EVENT_RECORD`.
#[derive(Clone, Copy, Default)]
pub struct KeyEvent {
    pub is_down: bool,
    pub repeats: u16,
    pub key: u16,
    /// Of UTF-16, or 0 if the key has no character.
    pub unit: u16,
    pub modifiers: u32,
}

/// What has been typed and not yet taken.
#[derive(Default)]
pub struct Units(Vec<u16>);

impl Units {
    pub fn add(&mut self, event: KeyEvent) {
        let units: Vec<u16> = match (event.is_down, event.unit) {
            (true, 0) => sequence(event).encode_utf16().collect(),
            (true, unit) => vec![unit],
            // The older console sends a sign that is on no key as if it were typed with Alt and digits.
            (false, unit @ 1..) if event.key == ALT => vec![unit],
            (false, _) => return,
        };
        self.0.extend(units.repeat(event.repeats.max(1).into()));
    }

    /// As UTF-8. Half of a character waits for its other half.
    pub fn take(&mut self) -> Vec<u8> {
        let half = self.0.pop_if(|unit| HIGH_SURROGATES.contains(unit));
        String::from_utf16_lossy(&std::mem::replace(&mut self.0, Vec::from_iter(half))).into_bytes()
    }
}

fn sequence(event: KeyEvent) -> &'static str {
    let with_ctrl = event.modifiers & CTRL_HELD != 0;
    match event.key {
        // These are the digits of a sign, with Num Lock off.
        _ if event.modifiers & ALT_HELD != 0 => "",
        LEFT if with_ctrl => "\x1b[1;5D",
        RIGHT if with_ctrl => "\x1b[1;5C",
        LEFT => "\x1b[D",
        RIGHT => "\x1b[C",
        UP => "\x1b[A",
        DOWN => "\x1b[B",
        HOME => "\x1b[H",
        END => "\x1b[F",
        DELETE => "\x1b[3~",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(key: u16, unit: u16, modifiers: u32) -> [KeyEvent; 2] {
        [true, false].map(|is_down| KeyEvent { is_down, repeats: 1, key, unit, modifiers })
    }

    fn text(units: &mut Units, events: &[KeyEvent]) -> String {
        events.iter().for_each(|&event| units.add(event));
        String::from_utf8(units.take()).unwrap()
    }

    #[test]
    fn a_key_after_an_arrow_arrives_once() {
        let events = [press(UP, 0, 0), press(0x53, 's' as u16, 0)].concat();
        assert_eq!(text(&mut Units::default(), &events), "\x1b[As");
    }

    #[test]
    fn a_sign_arrives_when_alt_is_released() {
        let [alt_down, _] = press(ALT, 0, 2);
        let [_, alt_up] = press(ALT, '≤' as u16, 0);
        let events = [&[alt_down][..], &press(0x66, 0, 2), &press(LEFT, 0, 2), &[alt_up]].concat();
        assert_eq!(text(&mut Units::default(), &events), "≤");
    }

    #[test]
    fn a_character_may_come_in_two_reads() {
        let mut units = Units::default();
        assert_eq!(text(&mut units, &press(0, 0xd835, 0)), "");
        assert_eq!(text(&mut units, &press(0, 0xdc5b, 0)), "𝑛");
    }
}
