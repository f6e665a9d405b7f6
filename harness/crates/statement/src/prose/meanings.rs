//! What the text calls each name, as in "`n` and `m` — the number of towns and the number of roads".

use super::item::Item;
use super::pattern::occurs;
use super::pieces::{Piece, has, without};

/// Each name, with the words for it.
#[derive(Clone, Default)]
pub struct Meanings(Vec<(String, Vec<Piece>)>);

impl Meanings {
    /// `names` are all that share the item's noun.
    pub fn add(&mut self, names: &[String], item: &Item) {
        let gloss = item.tail.iter().skip_while(|it| it.word().is_none());
        let gloss =
            without(&Vec::from_iter(gloss.cloned()), "the denoting representing respectively");
        let parts = gloss.split(|it| it.is("and") || it.is_mark(",")).filter(|it| !it.is_empty());
        let parts = if names.len() == 1 { vec![&gloss[..]] } else { Vec::from_iter(parts) };
        if parts.len() == names.len() {
            self.0.extend(names.iter().cloned().zip(parts.into_iter().map(<[Piece]>::to_vec)));
        }
    }

    /// The name of "the prices".
    pub fn called(&self, noun: &Piece) -> Option<&String> {
        self.only(|words| words.iter().take(2).any(|it| is_same(it, noun)) && !is_count(words))
    }

    /// The name of "the number of roads".
    pub fn count_of(&self, noun: &Piece) -> Option<&String> {
        self.only(|words| is_count(words) && words.get(2).is_some_and(|it| is_same(it, noun)))
    }

    pub fn length(&self) -> Option<&String> {
        self.only(|words| {
            has(&words[..words.len().min(2)], "length size")
                || occurs("number of characters/letters/digits", words) == Some(0)
        })
    }

    fn only(&self, suits: impl Fn(&[Piece]) -> bool) -> Option<&String> {
        let mut names = self.0.iter().filter(|(_, words)| suits(words)).map(|(name, _)| name);
        names.next().filter(|_| names.next().is_none())
    }
}

fn is_count(words: &[Piece]) -> bool {
    occurs("number/amount of", words) == Some(0)
}

fn is_same(one: &Piece, other: &Piece) -> bool {
    one.word().is_some() && one.singular() == other.singular()
}
