//! Numbers that take long to factor, or whose divisors take long to list.

/// Each product of the first few has more divisors than any smaller number.
const FACTORS: [i128; 26] =
    [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43, 47];

/// A number of more than half of `most`, with very many divisors.
pub fn with_many_divisors(most: i128) -> i128 {
    let products = FACTORS.iter().scan(1, |product, factor| {
        *product *= factor;
        Some(*product)
    });
    let product = products.take_while(|&it| it <= most).last().unwrap_or(1);
    most / product * product
}

/// Miller and Rabin's test, which these bases make exact.
pub fn is_prime(number: u64) -> bool {
    const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    const BASES_FOR_32_BITS: [u64; 3] = [2, 7, 61];
    if number < 2 || SMALL_PRIMES.iter().any(|prime| number.is_multiple_of(*prime)) {
        return SMALL_PRIMES.contains(&number);
    } else if number < 41 * 41 {
        return true;
    }
    let modulus = Modulus::new(number);
    let (one, minus_one) = (modulus.scaled(1), modulus.scaled(number - 1));
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    let bases: &[u64] = if number >> 32 == 0 { &BASES_FOR_32_BITS } else { &SMALL_PRIMES };
    bases.iter().all(|&base| {
        let (base, square) = (modulus.scaled(base), |it| modulus.times(it, it));
        let power = (0..=odd.ilog2()).rev().fold(one, |it, bit| match odd >> bit & 1 {
            1 => modulus.times(square(it), base),
            _ => square(it),
        });
        let squares = std::iter::successors(Some(power), |&it| Some(square(it)));
        power == one || squares.take(twos as usize).any(|it| it == minus_one)
    })
}

/// An odd number, for Montgomery's multiplication, which needs no division.
struct Modulus {
    number: u64,
    /// Modulo 2⁶⁴.
    inverse: u64,
}

impl Modulus {
    fn new(number: u64) -> Self {
        // Each step of Newton's doubles the bits that are right, and three are at the start.
        let step = |it: u64, _| it.wrapping_mul(2u64.wrapping_sub(number.wrapping_mul(it)));
        Self { number, inverse: (0..5).fold(number, step) }
    }

    /// The form that `times` takes and gives.
    fn scaled(&self, value: u64) -> u64 {
        ((u128::from(value) << 64) % u128::from(self.number)) as u64
    }

    fn times(&self, left: u64, right: u64) -> u64 {
        let product = u128::from(left) * u128::from(right);
        let multiple =
            u128::from((product as u64).wrapping_mul(self.inverse)) * u128::from(self.number);
        let (difference, is_negative) =
            ((product >> 64) as u64).overflowing_sub((multiple >> 64) as u64);
        if is_negative { difference.wrapping_add(self.number) } else { difference }
    }
}
