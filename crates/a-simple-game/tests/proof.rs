#[path = "../kit/brute.rs"]
mod brute;
#[path = "../kit/generator.rs"]
mod generator;

use a_simple_game::{Pile, second_player_wins, solve};
use kit::testing::{assert_agree, refusal};

fn every_game(piles: usize, max: u32) -> Vec<Vec<Pile>> {
    let choices =
        (1..=max).flat_map(|stones| (1..=max).map(move |max_take| Pile { stones, max_take }));
    (0..piles).fold(vec![vec![]], |games, _| {
        let longer =
            games.iter().flat_map(|game| choices.clone().map(|pile| [&game[..], &[pile]].concat()));
        longer.collect()
    })
}

#[test]
fn agrees_with_the_game_tree_on_every_small_game() {
    for (piles, max) in [(0, 1), (1, 20), (2, 9), (3, 4), (6, 2)] {
        for game in every_game(piles, max) {
            let searched = brute::mover_loses(&game);
            assert_eq!(second_player_wins(&game), searched, "{game:?}");
            assert_eq!(brute::mover_loses_pile_by_pile(&game), searched, "{game:?}");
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
        ("-1", "line 1: expected u64, found \"-1\""),
        ("1\n11", "line 2: expected usize in 0..=10, found \"11\""),
        ("1\n1\n0 1", "line 3: expected u32 in 1..=20, found \"0\""),
        ("1\n1\n1 21", "line 3: expected u32 in 1..=20, found \"21\""),
        ("999999999999\n0", "line 2: expected usize in 0..=10, found the end of input"),
    ] {
        assert_eq!(refusal(|input, out| solve(input, out), input), format!("input {message}"));
    }
}
