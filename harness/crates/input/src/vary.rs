//! Changes the draws of an input a little, which gives a valid input that is much like it.

use crate::shared::Kind;
use crate::shared::random::Random;
use crate::shrink::{Draw, choices};

/// The choices to replay.
pub fn vary(draws: &[Draw], seed: u64) -> Vec<u64> {
    let random = &mut Random::of_seed(seed);
    let mut draws = draws.to_vec();
    for _ in 0..random.pick(&[1, 1, 2, 3]) {
        change(&mut draws, random);
    }
    choices(&draws)
}

fn change(draws: &mut Vec<Draw>, random: &mut Random) {
    let open = Vec::from_iter((0..draws.len()).filter(|&at| draws[at].max > 0));
    if open.is_empty() {
        return;
    }
    let (at, other) = (random.pick(&open), random.pick(&open));
    let Draw { choice, max, kind } = draws[at];
    match (kind, random.index(5)) {
        // One element more, which is like one that is there.
        (Kind::Size, _) => {
            let copied = at.max(other);
            draws.insert(copied + 1, draws[copied]);
            draws[at].choice = choice.saturating_add(1).min(max);
        }
        (_, 0) => draws[at].choice = choice.saturating_add_signed(random.pick(&[-1, 1])).min(max),
        (_, 1) => draws[at].choice = draws[other].choice.min(max),
        (_, 2) if draws[other].kind == kind => draws.swap(at, other),
        // Equal values stay equal.
        (_, 3) => {
            let new = random.of_any_scale(max.into()) as u64;
            let equal = draws.iter_mut().filter(|it| (it.choice, it.kind) == (choice, kind));
            equal.for_each(|it| it.choice = new.min(it.max));
        }
        _ => draws[at].choice = random.of_any_scale(max.into()) as u64,
    }
}
