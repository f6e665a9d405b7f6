//! The values that a parameter under `[tune]` may take.

use serde::{Deserialize, Serialize};
use toml::Value;

/// Beyond this, a real number no longer holds every integer.
const LARGEST_INTEGER: f64 = (1u64 << 53) as f64;
/// A real value is rounded, to at least this many steps over its range.
const STEPS: f64 = 1000.0;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, try_from = "Value")]
pub enum Parameter {
    Range(Range),
    Choice(Vec<Value>),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "a range like { min = 1, max = 50 }, or a list of choices")]
pub struct Range {
    pub min: f64,
    pub max: f64,
    #[serde(default)]
    pub log: bool,
    #[serde(default)]
    pub integer: bool,
}

impl TryFrom<Value> for Parameter {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let Value::Array(choices) = value else {
            let range = Range::deserialize(value).map_err(|error| error.message().to_owned())?;
            return range.fault().map_or(Ok(Self::Range(range)), |fault| Err(fault.into()));
        };
        let is_plain = |choice: &Value| match choice {
            Value::String(text) => !text.contains('\0'),
            Value::Float(number) => number.is_finite(),
            other => other.is_integer() || other.is_bool(),
        };
        if choices.is_empty() || !choices.iter().all(is_plain) {
            return Err("list at least one choice, and only strings, numbers or booleans".into());
        }
        Ok(Self::Choice(choices))
    }
}

impl Parameter {
    /// `position` is from 0 to 1 in a range, and an index among choices.
    pub fn value_at(&self, position: f64) -> Value {
        match self {
            Self::Range(range) => range.value_at(position),
            Self::Choice(choices) => choices[(position as usize).min(choices.len() - 1)].clone(),
        }
    }
}

/// What the solution finds in its environment.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

impl Range {
    fn fault(self) -> Option<&'static str> {
        let is_integer = |bound: f64| bound.fract() == 0.0 && bound.abs() <= LARGEST_INTEGER;
        if !(self.max - self.min).is_finite() || self.min >= self.max {
            Some("`min` must be less than `max`, and both must be finite")
        } else if self.log && self.min <= 0.0 {
            Some("with log = true, `min` must be greater than 0")
        } else if self.integer && !(is_integer(self.min) && is_integer(self.max)) {
            Some("with integer = true, `min` and `max` must be integers of at most 15 digits")
        } else {
            None
        }
    }

    fn value_at(self, position: f64) -> Value {
        // The integers at the ends get as much room as the others.
        let margin = if self.integer { 0.5 } else { 0.0 };
        let low = self.min - margin;
        let high = self.max + margin;
        let (value, slope) = if self.log {
            let width = high.ln() - low.ln();
            let value = (low.ln() + position * width).exp();
            (value, value * width)
        } else {
            (low + position * (high - low), high - low)
        };
        if self.integer {
            return Value::Integer(value.round().clamp(self.min, self.max) as i64);
        }
        let decimals = (STEPS / slope).log10().ceil().max(0.0) as usize;
        let rounded = format!("{value:.decimals$}").parse().unwrap_or(value);
        Value::Float(rounded.clamp(self.min, self.max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Parameter, String> {
        Parameter::try_from(text.parse::<Value>().unwrap())
    }

    #[test]
    fn values_are_short_and_stay_in_their_range() {
        for (text, expected) in [
            ("{ min = 1, max = 1e4, log = true }", ["1.0", "21.5", "10000.0"]),
            ("{ min = 0, max = 1 }", ["0.0", "0.333", "1.0"]),
            ("{ min = 0.9999, max = 0.99999 }", ["0.9999", "0.99993", "0.99999"]),
            ("{ min = -1, max = 3, integer = true }", ["-1", "0", "3"]),
            ("{ min = 1, max = 1000, integer = true, log = true }", ["1", "6", "1000"]),
            ("['swap', 2]", ["swap", "swap", "2"]),
        ] {
            let parameter = parse(text).unwrap();
            assert_eq!([0.0, 1.0 / 3.0, 1.0].map(|it| as_text(&parameter.value_at(it))), expected);
        }
    }

    #[test]
    fn a_bad_range_says_what_is_wrong() {
        for (text, cause) in [
            ("{ min = 2, max = 1 }", "less than"),
            ("{ min = 0, max = inf }", "finite"),
            ("{ min = 0, max = 1, log = true }", "greater than 0"),
            ("{ min = 0.5, max = 3, integer = true }", "integers"),
            ("{ min = 0, max = 1, step = 2 }", "`step`"),
            ("7", "a range like"),
            ("[]", "at least one"),
            ("[[1]]", "only strings"),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
