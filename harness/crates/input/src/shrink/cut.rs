//! The passes that drop draws, and with them elements of lists.

use super::draw::{Draw, Generated, Kind};
use super::{PAIR_DISTANCE, Shrinker, halvings};

/// The most draws that one list element is guessed to take.
const MAX_ELEMENT_DRAWS: usize = 6;

impl Shrinker<'_> {
    /// Tries `draws` only if the generator reads each as the kind it was, and reads them all.
    /// That rules out most wrong guesses at a list's layout without running the solution.
    fn try_aligned(&mut self, draws: &[Draw]) -> bool {
        let aligned = |generated: &Generated| {
            generated.draws.iter().map(|it| it.kind).eq(draws.iter().map(|it| it.kind))
        };
        self.replay(draws).filter(aligned).is_some_and(|generated| self.adopt(generated))
    }

    /// The draws without those at `gone`, and with the count at `count` lowered by `fewer`.
    fn without(
        &self,
        gone: impl DoubleEndedIterator<Item = usize> + Clone,
        count: usize,
        fewer: usize,
    ) -> Option<Vec<Draw>> {
        let mut draws = self.best.draws.clone();
        let count = &mut draws.get_mut(count)?.choice;
        *count = count.checked_sub(fewer as u64)?;
        let mut kept = vec![true; draws.len()];
        for at in gone.rev() {
            *kept.get_mut(at)? = false;
            // A vertex that leaves a tree hands its children to its parent.
            if let Draw { kind: Kind::Parent, choice: parent, max } = draws[at] {
                let later = draws[at + 1..].iter_mut().filter(|draw| draw.kind == Kind::Parent);
                for draw in later.take_while(|draw| draw.max > max).filter(|draw| draw.choice > max)
                {
                    draw.choice = if draw.choice == max + 1 { parent } else { draw.choice - 1 };
                }
            }
        }
        Some(draws.into_iter().zip(kept).filter_map(|(draw, kept)| kept.then_some(draw)).collect())
    }

    fn try_cut(
        &mut self,
        gone: impl DoubleEndedIterator<Item = usize> + Clone,
        count: usize,
        fewer: usize,
    ) -> bool {
        self.without(gone, count, fewer).is_some_and(|draws| self.try_aligned(&draws))
    }

    /// Drops elements from anywhere in a counted list.
    pub(super) fn cut_elements(&mut self) {
        for count in 0.. {
            let Some(draw) = self.draw(count) else { return };
            let plausible = draw.kind == Kind::Size
                || (draw.kind == Kind::Value && draw.choice <= self.len() as u64);
            let Some(one_fewer) = self.without(0..0, count, 1).filter(|_| plausible) else {
                continue;
            };
            let saved = self
                .replay(&one_fewer)
                .map_or(0, |generated| self.len().saturating_sub(generated.draws.len()));
            if saved == 0 && draw.kind != Kind::Size {
                continue;
            }
            self.lower(&[count]);
            let guesses = (1..=MAX_ELEMENT_DRAWS).filter(|&width| width != saved);
            for width in [saved].into_iter().filter(|&width| width > 0).chain(guesses) {
                self.cut_even_elements(count, width);
            }
            self.cut_nested_lists(count);
            self.cut_parallel_elements(count, saved);
        }
    }

    fn cut_even_elements(&mut self, count: usize, width: usize) {
        let elements = self
            .draw(count)
            .map_or(0, |draw| draw.choice.min((self.len() / width) as u64) as usize);
        for fewer in halvings(elements) {
            let mut start = count + 1;
            while self.draw(start + fewer * width - 1).is_some() {
                let gone = start..start + fewer * width;
                let cut = self.try_cut(gone, count, fewer)
                    || (fewer * width == 1 && self.try_merge(count, start));
                if !cut {
                    start += if fewer == 1 { 1 } else { fewer * width };
                }
            }
        }
    }

    /// Drops a value and raises the next, which keeps a sum large.
    fn try_merge(&mut self, count: usize, at: usize) -> bool {
        let Some(mut draws) = self.without(at..at + 1, count, 1) else { return false };
        let Some(next) = draws.get_mut(at).filter(|next| next.kind == Kind::Value) else {
            return false;
        };
        next.choice = next.choice.saturating_add(
            self.best.draws[at].choice + u64::from(self.best.draws[at].choice < u64::MAX),
        );
        self.try_aligned(&draws)
    }

    /// Drops an element that begins with a size of its own, such as one test of many.
    fn cut_nested_lists(&mut self, count: usize) {
        let mut start = count + 1;
        while let Some(first) = self.draw(start) {
            let ends: Vec<usize> = (start + 1..=self.len())
                .filter(|&end| {
                    self.best
                        .draws
                        .get(end)
                        .is_none_or(|next| next.max == first.max && next.kind == first.kind)
                })
                .take(PAIR_DISTANCE)
                .collect();
            let opens_a_list = first.kind == Kind::Size || first.max <= self.len() as u64;
            if !(opens_a_list && ends.into_iter().any(|end| self.try_cut(start..end, count, 1))) {
                start += 1;
            }
        }
    }

    /// Drops the same position from several lists of one length, or a column from a grid.
    fn cut_parallel_elements(&mut self, count: usize, lists: usize) {
        let mut start = count + 1;
        while let (Some(draw), Some(_), 2..) = (self.draw(count), self.draw(start), lists) {
            // The length is the choice plus the low end of its range, which is nearly always small.
            let shortest = draw.choice.min(self.len() as u64) as usize;
            let mut lengths = shortest.max(2)..=shortest + 2;
            if !lengths
                .any(|length| self.try_cut((0..lists).map(|list| start + list * length), count, 1))
            {
                start += 1;
            }
        }
    }

    /// For lists that end by chance rather than by a count.
    pub(super) fn cut_runs(&mut self) {
        for width in (1..=MAX_ELEMENT_DRAWS).rev() {
            let mut start = 0;
            while self.draw(start + width - 1).is_some() {
                if !self.try_cut(start..start + width, 0, 0) {
                    start += 1;
                }
            }
        }
    }
}
