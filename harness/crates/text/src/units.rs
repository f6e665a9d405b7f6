//! Times and sizes as people write and read them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

pub const MIB: u64 = 1 << 20;
const UNITS: [(&str, u64); 4] = [("GiB", 1 << 30), ("MiB", MIB), ("KiB", 1 << 10), ("B", 1)];
pub const MAX_TIME: Duration = Duration::from_secs(24 * 60 * 60);
pub const MAX_BYTES: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, Hash, PartialEq, PartialOrd)]
pub struct Time(pub Duration);

#[derive(Clone, Copy, Debug, Hash, PartialEq, PartialOrd)]
pub struct Size(pub u64);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let time = humantime::parse_duration(text.trim()).ok();
        let time = time.filter(|time| (Duration::from_millis(1)..=MAX_TIME).contains(time));
        time.map(Self).ok_or_else(|| {
            format!("{text:?} is not a time from 1ms to 24h; write it like \"2s\" or \"500ms\"")
        })
    }
}

impl FromStr for Size {
    type Err = String;

    /// Statements say MB for 2^20 bytes, so both spellings mean that.
    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (number, unit) = text.trim().split_at(text.trim().find(char::is_alphabetic)?);
            let spells = |name: &str| {
                [name, &name.replace('i', "")].iter().any(|s| unit.eq_ignore_ascii_case(s))
            };
            let scale = UNITS.iter().find(|(name, _)| spells(name))?.1;
            let bytes = (number.trim().parse::<f64>().ok()? * scale as f64) as u64;
            (1..=MAX_BYTES).contains(&bytes).then_some(Self(bytes))
        };
        parse().ok_or_else(|| {
            format!("{text:?} is not a size from 1B to 1024GiB; write it like \"256MiB\"")
        })
    }
}

/// Exact to the millisecond, in the form that parses back.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0.as_millis() {
            millis if millis % 1000 == 0 => format!("{}s", millis / 1000),
            millis => format!("{millis}ms"),
        })
    }
}

/// Exact, in the form that parses back.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, scale) =
            UNITS.into_iter().find(|unit| self.0.is_multiple_of(unit.1)).unwrap_or(UNITS[3]);
        f.pad(&format!("{}{name}", self.0 / scale))
    }
}

/// Exact to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A measured time.
pub fn about_time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.1} ms", seconds * 1000.0),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{seconds:.2} s"),
    }
}

/// Measured memory, always in one unit so that a column of it compares at a glance.
pub fn about_memory(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / MIB as f64)
}

/// A measured size.
pub fn about_size(bytes: u64) -> String {
    match UNITS[..3].iter().find(|unit| bytes >= unit.1) {
        Some((name, scale)) => format!("{:.1} {name}", bytes as f64 / *scale as f64),
        None => format!("{bytes} B"),
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        with_unit(source)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        with_unit(source)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        target.collect_str(self)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        target.collect_str(self)
    }
}

/// A bare number gets the same advice as any other text without a unit.
fn with_unit<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    source: D,
) -> Result<T, D::Error> {
    let value = toml::Value::deserialize(source)?;
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(de::Error::custom)
}
