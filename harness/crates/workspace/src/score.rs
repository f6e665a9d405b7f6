//! A case's score, and which way is better.

use serde::{Deserialize, Serialize, Serializer};
use std::cmp::Ordering;
use std::fmt;

/// Integers stay exact, however large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Integer(i128),
    Real(f64),
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Max,
    Min,
}

/// How a contest turns the scores of its cases into places.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// By the sum of each score's ratio to the best one.
    #[default]
    Relative,
    Sum,
    /// By the sum of the places in each case.
    Rank,
}

impl Score {
    /// `None` unless the text is a finite number.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let real = || text.parse::<f64>().ok().filter(|real| real.is_finite()).map(Self::Real);
        let whole = match text.split_once('.') {
            Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
            _ => text,
        };
        whole.parse().ok().map(Self::Integer).or_else(real)
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Real(real) => real,
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) if left.checked_add(right).is_some() => {
                Self::Integer(left + right)
            }
            _ => Self::Real(self.real() + other.real()),
        }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(match other {
            Self::Integer(integer) => Self::Integer(integer.saturating_neg()),
            Self::Real(real) => Self::Real(-real),
        })
    }

    pub fn sum(scores: impl IntoIterator<Item = Self>) -> Self {
        scores.into_iter().fold(Self::Integer(0), Self::plus)
    }
}

impl Goal {
    /// `Greater` if `left` is the better one. `None` is a failed case, which any score beats.
    pub fn rank(self, left: Option<Score>, right: Option<Score>) -> Ordering {
        let (Some(left), Some(right)) = (left, right) else {
            return left.is_some().cmp(&right.is_some());
        };
        let order = left.minus(right).real().partial_cmp(&0.0).unwrap_or(Ordering::Equal);
        if self == Self::Max { order } else { order.reverse() }
    }

    pub fn best(self, scores: impl IntoIterator<Item = Option<Score>>) -> Option<Score> {
        scores.into_iter().max_by(|&left, &right| self.rank(left, right)).flatten()
    }

    /// The score as a percentage of the best. Ratios mean nothing across zero, and count as 0.
    pub fn relative(self, score: Option<Score>, best: Option<Score>) -> f64 {
        let (Some(own), Some(top)) = (score, best) else { return 0.0 };
        if self.rank(score, best) != Ordering::Less {
            return 100.0;
        }
        let own = own.real();
        let top = top.real();
        let ratio = own.abs().min(top.abs()) / own.abs().max(top.abs());
        if own * top > 0.0 { 100.0 * ratio } else { 0.0 }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Real(real) => real.fmt(f),
        }
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Integer(integer) => target.serialize_i128(integer),
            Self::Real(real) => target.serialize_f64(real),
        }
    }
}

/// Written as text, since TOML's integers have only 64 bits, and JSON's readers round.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
struct ScoreText(pub Score);

impl TryFrom<String> for ScoreText {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Score::parse(&text).map(Self).ok_or("this score is not a finite number")
    }
}

impl From<ScoreText> for String {
    fn from(score: ScoreText) -> Self {
        score.0.to_string()
    }
}

/// For `#[serde(with)]`: a score as [`ScoreText`].
pub mod exact_score {
    use super::*;

    pub fn serialize<S: Serializer>(score: &Option<Score>, target: S) -> Result<S::Ok, S::Error> {
        score.map(ScoreText).serialize(target)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(
        source: D,
    ) -> Result<Option<Score>, D::Error> {
        Ok(Option::<ScoreText>::deserialize(source)?.map(|text| text.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_integers_stay_exact_and_non_numbers_are_refused() {
        let large = Score::parse("9007199254740993\r\n").unwrap();
        assert_eq!(Score::sum([large, large]).to_string(), "18014398509481986");
        assert_eq!(
            Goal::Max.rank(Some(large), Score::parse("9007199254740992")),
            Ordering::Greater
        );
        assert_eq!(Score::parse("12.000"), Some(Score::Integer(12)));
        assert_eq!(Score::parse("1.5e1"), Some(Score::Real(15.0)));
        for text in ["nan", "inf", "1e999", "", "12 points"] {
            assert_eq!(Score::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_failure_is_never_a_good_low_score() {
        let score = |value| Some(Score::Integer(value));
        assert_eq!(Goal::Min.rank(None, score(1_000)), Ordering::Less);
        for (goal, own, best, relative) in [
            (Goal::Max, score(30), score(40), 75.0),
            (Goal::Min, score(40), score(30), 75.0),
            (Goal::Min, None, score(30), 0.0),
            (Goal::Min, score(0), score(0), 100.0),
            (Goal::Min, score(5), score(0), 0.0),
            (Goal::Max, score(-40), score(-30), 75.0),
            (Goal::Max, score(-1), score(1), 0.0),
        ] {
            assert_eq!(goal.relative(own, best), relative);
        }
    }
}
