//! Finds the promises about the input that stand only in the story.

use super::cutter;
use super::pattern::occurs;
use super::pieces::{Piece, Written, has, without};
use super::referents::Referents;
use super::remarks::is_restricting;
use super::vocabulary::RESTRICTIONS;
use crate::claim::Constraint;
use crate::reason::Reason;

const PROMISES: [&str; 3] =
    ["guaranteed/guarantee/guarantees that", "is/are guaranteed", "can/may assume"];
/// One also assumes things about the story's world. With one of these, it is about the input.
const OF_INPUT: &str =
    "there exists exist solution answer possible input given graph tree array string";
/// These promise a structure.
const STRUCTURES: [&str; 3] = [
    "given cactus/convex/tournament/forest/planar/bipartite/palindrome",
    "given binary tree",
    "given regular/correct/balanced/valid bracket/parentheses",
];
const ADJECTIVES: &str = "a an two connected undirected simple rooted strictly weighted full";
/// No statement needs more, and each costs a look at the samples.
const MOST_READ: usize = 12;

pub fn promises(story: &str) -> Vec<Constraint> {
    let sentences = cutter::sentences(story);
    let promises = sentences.iter().map(|it| &it.pieces).filter(|it| is_promise(it));
    let constraint =
        |(at, pieces): (usize, &Vec<Piece>)| match at < MOST_READ && super::is_short(pieces) {
            true => Constraint::stated(Written(pieces), Referents::default().read_promise(pieces)),
            false => Constraint::stated(Written(pieces), Err(Reason::TooLong)),
        };
    promises.take(MOST_READ + 1).enumerate().map(constraint).collect()
}

fn is_promise(pieces: &[Piece]) -> bool {
    let is_of_input = || {
        !has(pieces, "assume")
            || has(pieces, OF_INPUT)
            || is_restricting(&without(pieces, "assume"), RESTRICTIONS)
    };
    let bare = without(pieces, ADJECTIVES);
    PROMISES.iter().any(|it| occurs(it, pieces).is_some()) && is_of_input()
        || STRUCTURES.iter().any(|it| occurs(it, &bare).is_some())
}
