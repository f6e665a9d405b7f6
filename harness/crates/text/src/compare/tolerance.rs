//! How far a number may be from its answer.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use toml::Value;

/// Either bound suffices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

pub struct Deviation {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub(crate) fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        // As in testlib: an error of exactly the bound must survive rounding to binary.
        let within = |error: f64, bound: Option<f64>| {
            bound.is_some_and(|bound| error <= bound + bound.min(1e-15))
        };
        Self::deviation(expected, actual).is_some_and(|error| {
            within(error.absolute, self.absolute) || within(error.relative, self.relative)
        })
    }

    /// `None` unless both tokens are finite numbers.
    pub fn deviation(expected: &[u8], actual: &[u8]) -> Option<Deviation> {
        let finite = |token: &[u8]| parse::<f64>(token).filter(|number| number.is_finite());
        let answer = finite(expected)?;
        let output = finite(actual)?;
        // Distinct integers past 2^53 can round to one float.
        let integers =
            parse::<i128>(expected).and_then(|answer| Some(answer.abs_diff(parse(actual)?)));
        let absolute = integers.map_or((answer - output).abs(), |distance| distance as f64);
        let relative = if absolute == 0.0 { 0.0 } else { absolute / answer.abs() };
        Some(Deviation { absolute, relative })
    }
}

fn parse<T: FromStr>(token: &[u8]) -> Option<T> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

impl TryFrom<Value> for Tolerance {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let bound = |value: &Value| {
            let number = value.as_float().or(value.as_integer().map(|integer| integer as f64));
            let number = number.filter(|number| number.is_finite() && *number >= 0.0);
            number.ok_or(format!(
                "{value} is not a tolerance; write a number like 1e-6, without quotes"
            ))
        };
        let Value::Table(table) = &value else {
            let both = bound(&value)?;
            if both >= 1.0 {
                return Err(format!(
                    "a tolerance of {both} accepts nearly anything; write it like 1e-6, or as {{ absolute = {both} }} if you mean it"
                ));
            }
            return Ok(Self { absolute: Some(both), relative: Some(both) });
        };
        let mut tolerance = Self::default();
        for (key, value) in table {
            match key.as_str() {
                "absolute" => tolerance.absolute = Some(bound(value)?),
                "relative" if bound(value)? < 1.0 => tolerance.relative = Some(bound(value)?),
                "relative" => {
                    return Err("a relative tolerance must be below 1; write it like 1e-6".into());
                }
                _ => return Err(format!("unknown key `{key}`, expected `absolute` or `relative`")),
            }
        }
        if table.is_empty() {
            return Err("give the tolerance an `absolute` or a `relative` bound".into());
        }
        Ok(tolerance)
    }
}

impl From<Tolerance> for Value {
    fn from(Tolerance { absolute, relative }: Tolerance) -> Self {
        if let Some(both) = absolute.filter(|_| absolute == relative) {
            return both.into();
        }
        let bounds = [("absolute", absolute), ("relative", relative)].into_iter();
        Self::Table(bounds.filter_map(|(key, bound)| Some((key.into(), bound?.into()))).collect())
    }
}

impl Hash for Tolerance {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { absolute, relative } = self;
        [absolute, relative].map(|bound| bound.map(f64::to_bits)).hash(state);
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.absolute, self.relative) {
            (Some(absolute), Some(relative)) if absolute == relative => write!(f, "{absolute:e}"),
            (absolute, relative) => {
                let bounds = [("absolute", absolute), ("relative", relative)].into_iter();
                let set: Vec<String> = bounds
                    .filter_map(|(key, bound)| Some(format!("{key} = {:e}", bound?)))
                    .collect();
                write!(f, "{{ {} }}", set.join(", "))
            }
        }
    }
}
