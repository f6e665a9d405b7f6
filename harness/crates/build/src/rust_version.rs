//! Versions and editions of Rust.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A release such as 1.89. A patch release adds no features, so its number is left out.
#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "String")]
pub struct RustVersion {
    minor: u32,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edition {
    #[serde(rename = "2015")]
    E2015 = 2015,
    #[serde(rename = "2018")]
    E2018 = 2018,
    #[serde(rename = "2021")]
    E2021 = 2021,
    #[serde(rename = "2024")]
    E2024 = 2024,
}

impl RustVersion {
    /// Reads `1.89`, `1.89.0`, `1.97.0-nightly`, or the name of a toolchain that starts so.
    pub fn parse(text: &str) -> Option<Self> {
        let minor = text.trim().strip_prefix("1.")?.split(['.', '-']).next()?;
        Some(Self { minor: minor.parse().ok()? })
    }
}

impl TryFrom<String> for RustVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or(format!("{text:?} is not a version of Rust like \"1.89\""))
    }
}

impl Edition {
    pub fn parse(year: &str) -> anyhow::Result<Self> {
        let all = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];
        let found = all.into_iter().find(|edition| edition.to_string() == year);
        found.ok_or_else(|| anyhow::anyhow!("this version of Gavel does not know edition {year}"))
    }
}

impl fmt::Display for RustVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}
