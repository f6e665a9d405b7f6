//! Support for the programs in a problem's `kit/` folder: its checker, its interactor, and
//! the generator and brute force that `stress` uses. None of it reaches a submission.

mod extreme;
mod jury;
mod os;
mod rng;
mod shapes;
#[doc(hidden)]
pub mod shared;
pub mod testing;
mod wire;
mod worker;

pub use contest::{Result, Scanner};
pub use jury::{Replies, Text, Wrong, checker, interactor, next_pass, score};
pub use rng::{Integer, Rng};
#[doc(hidden)]
pub use worker::{Worker, only_as_a_process};

use std::fmt::Display;
use std::io::{self, Write};

/// Writes `items` on one line, separated by spaces.
pub fn write_line<T: Display>(
    mut out: impl Write,
    items: impl IntoIterator<Item = T>,
) -> io::Result<()> {
    let mut separator = "";
    for item in items {
        write!(out, "{separator}{item}")?;
        separator = " ";
    }
    writeln!(out)
}

/// In a checker or interactor, ends with a wrong answer unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Wrong(format!($($message)+)).into());
        }
    }};
}

/// Defines the `main` of `kit/stress.rs` from a solution, a generator and a brute force:
/// `stress!(solve, generate, brute)`, `stress!(solve, generate)`, or `stress!(solve, brute = brute)`
/// for inputs from the problem's description. The word `main` in place of the solution stands for a
/// plain `fn main()`.
#[macro_export]
macro_rules! stress {
    (main, $($helpers:tt)+) => {
        $crate::stress!($crate::only_as_a_process, $($helpers)+);
    };
    (@call $function:path) => {
        |from, out| $function(from, out).map_err(|error| error.to_string())
    };
    (@main $solve:path, $generate:expr, $brute:expr) => {
        fn main() {
            $crate::Worker {
                solve: $crate::stress!(@call $solve),
                generate: $generate,
                brute: $brute,
            }
            .serve()
        }
    };
    ($solve:path, brute = $brute:path $(,)?) => {
        $crate::stress!(@main $solve, None, Some($crate::stress!(@call $brute)));
    };
    ($solve:path, $generate:path $(,)?) => {
        $crate::stress!(@main $solve, Some($crate::stress!(@call $generate)), None);
    };
    ($solve:path, $generate:path, $brute:path $(,)?) => {
        $crate::stress!(
            @main $solve,
            Some($crate::stress!(@call $generate)),
            Some($crate::stress!(@call $brute))
        );
    };
}
