#[path = "../kit/brute.rs"]
mod brute;
#[path = "../kit/generator.rs"]
mod generator;

use kit::testing::{assert_agree, refusal};

#[test]
fn agrees_with_sliding_on_every_board_of_up_to_nine_cells() {
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)] {
        let sortable = brute::sortable_boards(rows, columns);
        let tiles = rows * columns - 1;
        for step in 1..tiles {
            let even = puzzle::inversions(tiles as u64, step as u64).is_multiple_of(2);
            assert_eq!(
                even,
                sortable.contains(&brute::deal(tiles, step)),
                "{rows} {columns} {step}"
            );
        }
    }
}

#[test]
fn counts_the_inversions_of_the_dealt_board() {
    let small = (3..100).flat_map(|tiles| (1..tiles).map(move |step| (tiles, step)));
    let largest = [(999_999, 333_334), (999_999, kit::Rng::for_max_case(1).int(2..2000))];
    for (tiles, step) in small.chain(largest) {
        let counted = brute::count_inversions(&brute::deal(tiles, step));
        assert_eq!(puzzle::inversions(tiles as u64, step as u64), counted, "{tiles} {step}");
    }
}

#[test]
fn agrees_with_the_brute_force_on_seeded_inputs() {
    assert_agree(
        |rng, out| generator::generate(rng, out),
        |input, out| puzzle::solve(input, out),
        |input, out| brute::brute(input, out),
    );
}

#[test]
fn refuses_bad_input() {
    for (input, message) in [
        ("101", "line 1: expected usize in 0..=100, found \"101\""),
        ("1\n1 5 1", "line 2: expected u64 in 2..=1000, found \"1\""),
        ("1\n2 2 3", "line 2: expected u64 in 1..=2, found \"3\""),
        ("2\n2 2 1\n2 x", "line 3: expected u64 in 2..=1000, found \"x\""),
        ("1\n2 2", "line 2: expected u64 in 1..=2, found the end of input"),
        ("1\n2 2 1\n2 2 1", "line 3: expected nothing more, found \"2\""),
    ] {
        assert_eq!(
            refusal(|input, out| puzzle::solve(input, out), input),
            format!("input {message}")
        );
    }
}
