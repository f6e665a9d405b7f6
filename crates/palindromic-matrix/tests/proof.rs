#[path = "../kit/brute.rs"]
mod brute;
#[path = "../kit/generator.rs"]
mod generator;

use kit::testing::{assert_agree, refusal};
use palindromic_matrix::{can_mirror, solve};
use std::collections::HashMap;

fn is_palindrome(line: impl DoubleEndedIterator<Item = usize> + Clone) -> bool {
    line.clone().eq(line.rev())
}

#[test]
fn agrees_with_writing_out_every_small_matrix() {
    let shapes = (1..=10).flat_map(|height| (1..=10 / height).map(move |width| (height, width)));
    for (height, width) in shapes.chain([(3, 4), (4, 3)]) {
        let letters: usize = if height * width <= 8 { 4 } else { 3 };
        let mut possible = HashMap::new();
        for code in 0..letters.pow(height * width) {
            let at = |row: u32, column: u32| code / letters.pow(row * width + column) % letters;
            let mut counts = [0; 4];
            (0..height * width).for_each(|cell| counts[at(0, cell)] += 1);
            *possible.entry(counts).or_insert(false) |= (0..height)
                .all(|row| is_palindrome((0..width).map(|column| at(row, column))))
                && (0..width).all(|column| is_palindrome((0..height).map(|row| at(row, column))));
        }
        let (height, width) = (height as usize, width as usize);
        for (counts, expected) in possible {
            assert_eq!(can_mirror(height, width, &counts), expected, "{height} {width} {counts:?}");
            assert_eq!(brute::can_arrange(height, width, &counts), expected);
        }
    }
}

#[test]
fn agrees_with_the_brute_force_on_seeded_inputs() {
    assert_agree(
        |rng, out| generator::generate(rng, out),
        |input, out| solve(input, out),
        |input, out| brute::brute(input, out),
    );
}

#[test]
fn refuses_bad_input() {
    for (input, message) in [
        ("0 1", "line 1: expected usize in 1..=100, found \"0\""),
        ("1 101", "line 1: expected usize in 1..=100, found \"101\""),
        ("2 2\naa\nabc", "line 3: expected a row of 2 characters, found \"abc\""),
        ("2 2\naA\naa", "line 2: expected letters from a to z, found \"aA\""),
        ("2 2\naa", "line 2: expected a row of 2 characters, found the end of input"),
    ] {
        assert_eq!(refusal(|input, out| solve(input, out), input), format!("input {message}"));
    }
}
