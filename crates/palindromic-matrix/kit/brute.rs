//! Searches the arrangements, placing one letter at a time.

use std::collections::HashSet;
use std::io::{BufRead, Write};

pub fn brute(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    let (height, width) = input.read()?;
    let letters = input.grid(height, width)?.concat();
    let count = |letter: u8| letters.iter().filter(|&&other| other == letter).count();
    let counts: Vec<usize> = (b'a'..=b'z').map(count).collect();
    let possible = can_arrange(height, width, &counts);
    writeln!(writer, "{}", if possible { "Yes" } else { "No" })?;
    Ok(())
}

/// Follows every way of handing the groups of mirrored cells out to the letters. Groups of one
/// size are interchangeable, so a state is how many of each size are still free.
pub fn can_arrange(height: usize, width: usize, counts: &[usize]) -> bool {
    let mut groups = [0; 5];
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        let (far_row, far_column) = (height - 1 - row, width - 1 - column);
        let group = HashSet::from([
            (row, column),
            (row, far_column),
            (far_row, column),
            (far_row, far_column),
        ]);
        groups[group.len()] += usize::from(group.iter().min() == Some(&(row, column)));
    }
    let mut states = HashSet::from([(groups[1], groups[2], groups[4])]);
    for &count in counts {
        let mut next = HashSet::new();
        for (singles, pairs, fours) in states {
            for (one, two) in (0..=singles).flat_map(|one| (0..=pairs).map(move |two| (one, two))) {
                let filled = |four: &usize| one + 2 * two + 4 * four == count;
                let ways = (0..=fours.min(count)).filter(filled);
                next.extend(ways.map(|four| (singles - one, pairs - two, fours - four)));
            }
        }
        states = next;
    }
    states.contains(&(0, 0, 0))
}
