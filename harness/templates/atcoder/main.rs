// From 1.100 on, cargo warns of a dependency that nothing names.
use {ac_library as _, itertools as _};

use proconio::input;

fn main() {
    input! {
        n: usize,
        values: [i64; n],
    }
    println!("{}", values.iter().sum::<i64>());
}
