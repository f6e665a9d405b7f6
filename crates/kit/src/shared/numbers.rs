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
    const BASES_FOR_32_BITS: usize = 5;
    if number < 2 || SMALL_PRIMES.iter().any(|prime| number / prime * prime == number) {
        return SMALL_PRIMES.contains(&number);
    }
    let times = |left: u64, right: u64| (left as u128 * right as u128 % number as u128) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    let bases = if number >> 32 == 0 { &SMALL_PRIMES[..BASES_FOR_32_BITS] } else { &SMALL_PRIMES };
    bases.iter().all(|&base| {
        let bits = (0..=odd.ilog2()).rev();
        let power = bits.fold(1, |it, bit| match odd >> bit & 1 {
            1 => times(times(it, it), base),
            _ => times(it, it),
        });
        let mut squares =
            std::iter::successors(Some(power), |&it| Some(times(it, it))).take(twos as usize);
        power == 1 || squares.any(|it| it == number - 1)
    })
}
