//! Arithmetic on ranges of integers. A result holds every value that its operands can give, and is
//! exact for single values. So a condition can be tried before all of its names have a value.

use super::model::{Expr, Operator};
pub use crate::shared::Interval;
use crate::shared::numbers::is_prime;

/// Far beyond any cell. Sums of two such numbers still fit.
const HUGE: i128 = 1 << 125;

impl Default for Interval {
    fn default() -> Self {
        Self::ANY
    }
}

impl Interval {
    pub const ANY: Self = Self { low: -HUGE, high: HUGE };
    pub(crate) const ANY_COUNT: Self = Self { low: 0, high: HUGE };
    pub(crate) const MAYBE: Self = Self { low: 0, high: 1 };

    pub(crate) const fn point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    /// The integers nearest to a number without a sign, such as `2e5` or `0.25`.
    pub fn around(digits: &str) -> Self {
        match Expr::of_digits(digits) {
            Some(Expr::Number(number)) => Self::point(number),
            Some(Expr::Decimal(digits, decimals)) => {
                let unit = 10i128.saturating_pow(decimals);
                Self { low: digits / unit, high: digits / unit + i128::from(digits % unit > 0) }
            }
            _ => Self::point(HUGE),
        }
    }

    pub(crate) fn is_point(self) -> bool {
        self.low == self.high
    }

    pub(crate) fn is_false(self) -> bool {
        self.low == 0 && self.high == 0
    }

    pub(crate) fn is_true(self) -> bool {
        self.low > 0
    }

    pub(crate) fn as_count(self) -> Self {
        Self { low: self.low.max(0), high: self.high.max(0) }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::between(self.low + other.low, self.high + other.high)
    }

    pub(crate) fn times(self, other: Self) -> Self {
        self.at_corners(other, i128::saturating_mul)
    }

    pub fn apply(self, operator: Operator, other: Self) -> Self {
        let are_points = self.low == self.high && other.low == other.high;
        let are_apart = self.high < other.low || other.high < self.low;
        match operator {
            Operator::Less => truth(self.high < other.low, self.low < other.high),
            Operator::AtMost => truth(self.high <= other.low, self.low <= other.high),
            Operator::Equal => truth(are_points && !are_apart, !are_apart),
            Operator::Unequal => truth(are_apart, !are_points || are_apart),
            Operator::Add => self.plus(other),
            Operator::Subtract => Self::between(self.low - other.high, self.high - other.low),
            Operator::Multiply => self.times(other),
            Operator::Divide if other.low > 0 => self.at_corners(other, i128::div_euclid),
            Operator::Remainder
                if other.low > 0 && other.is_point() && self.is_between_multiples(other.low) =>
            {
                Self { low: self.low.rem_euclid(other.low), high: self.high.rem_euclid(other.low) }
            }
            Operator::Remainder if other.low > 0 => Self { low: 0, high: other.high - 1 },
            Operator::Power if other.low >= 0 && (self.low > 0 || are_points) => {
                self.at_corners(other, |base, power| base.saturating_pow(power.min(200) as u32))
            }
            Operator::Power if other.is_point() && (1..200).contains(&other.low) => {
                (1..other.low).fold(self, |product, _| product.times(self))
            }
            Operator::Min | Operator::And => self.at_corners(other, i128::min),
            Operator::Max | Operator::Or => self.at_corners(other, i128::max),
            Operator::Gcd if are_points => Self::point(gcd(self.low.abs(), other.low.abs())),
            Operator::Divide | Operator::Remainder | Operator::Power | Operator::Gcd => Self::ANY,
        }
    }

    pub(crate) fn is_prime(self) -> Self {
        if self.is_point() && self.low <= i64::MAX.into() {
            return Self::point(is_prime(self.low.max(0) as u64).into());
        }
        truth(false, self.high >= 2)
    }

    fn is_between_multiples(self, of: i128) -> bool {
        self.is_point() || self.low.div_euclid(of) == self.high.div_euclid(of)
    }

    fn between(low: i128, high: i128) -> Self {
        Self { low: low.clamp(-HUGE, HUGE), high: high.clamp(-HUGE, HUGE) }
    }

    /// For an operation that is monotonic in each operand.
    fn at_corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let first = operation(self.low, other.low);
        if self.low == self.high && other.low == other.high {
            return Self::between(first, first);
        }
        let second = operation(self.low, other.high);
        let third = operation(self.high, other.low);
        let fourth = operation(self.high, other.high);
        Self::between(
            first.min(second).min(third).min(fourth),
            first.max(second).max(third).max(fourth),
        )
    }
}

fn truth(always: bool, sometimes: bool) -> Interval {
    Interval { low: always as i128, high: sometimes as i128 }
}

fn gcd(left: i128, right: i128) -> i128 {
    if right == 0 { left } else { gcd(right, left % right) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Operator::*;

    #[test]
    fn a_result_holds_that_of_every_pair_of_values() {
        let ranges = (-3..4).flat_map(|low| (low..4).map(move |high| Interval { low, high }));
        let ranges: Vec<Interval> = ranges.collect();
        for operator in [
            Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd, Less, AtMost, Equal,
            Unequal,
        ] {
            for (left, right) in
                ranges.iter().flat_map(|it| ranges.iter().map(move |other| (it, other)))
            {
                let whole = left.apply(operator, *right);
                for (a, b) in (left.low..=left.high)
                    .flat_map(|a| (right.low..=right.high).map(move |b| (a, b)))
                {
                    let one = Interval::point(a).apply(operator, Interval::point(b));
                    assert!(whole.low <= one.low && one.high <= whole.high, "{a} {operator:?} {b}");
                }
            }
        }
    }

    #[test]
    fn primes_are_those_without_a_divisor() {
        for number in 0..6000 {
            assert_eq!(is_prime(number), number > 1 && (2..number).all(|it| number % it != 0));
        }
        assert!(is_prime(998_244_353) && is_prime((1 << 61) - 1) && !is_prime(3_215_031_751));
        assert!(!is_prime(3_825_123_056_546_413_051));
    }
}
