//! Deals the tiles one by one, then slides them or counts their inversions.

use std::collections::HashSet;
use std::io::{BufRead, Write};

pub fn brute(reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {
    let mut input = contest::Scanner::new(reader);
    for _ in 0..input.read::<usize>()? {
        let (rows, columns, step): (usize, usize, usize) = input.read()?;
        let board = deal(rows * columns - 1, step);
        let solvable = match rows * columns {
            ..=6 => sortable_boards(rows, columns).contains(&board),
            _ => count_inversions(&board) % 2 == 0,
        };
        writeln!(writer, "{}", if solvable { "YES" } else { "NO" })?;
    }
    Ok(())
}

/// The tiles in the order that they land on the board.
pub fn deal(tiles: usize, step: usize) -> Vec<usize> {
    let mut table = Fenwick::holding_all(tiles);
    let mut board = Vec::new();
    while board.len() < tiles {
        let ranks = (0..tiles - board.len()).step_by(step);
        let round: Vec<usize> = ranks.map(|rank| table.with_rank(rank)).collect();
        round.iter().for_each(|&tile| table.remove(tile));
        board.extend(round);
    }
    board
}

pub fn count_inversions(board: &[usize]) -> u64 {
    let mut later = Fenwick::holding_all(board.len());
    let smaller_later = board.iter().map(|&tile| {
        later.remove(tile);
        later.count_up_to(tile) as u64
    });
    smaller_later.sum()
}

/// Every board with its gap in the last cell that slides connect to the sorted one.
pub fn sortable_boards(rows: usize, columns: usize) -> HashSet<Vec<usize>> {
    let last = rows * columns - 1;
    let sorted: Vec<usize> = (1..=last).chain([0]).collect();
    let mut seen = HashSet::from([sorted.clone()]);
    let mut pending = vec![(sorted, last)];
    while let Some((board, gap)) = pending.pop() {
        let touches = |cell: &usize| {
            (cell / columns).abs_diff(gap / columns) + (cell % columns).abs_diff(gap % columns) == 1
        };
        for cell in (0..=last).filter(touches) {
            let mut next = board.clone();
            next.swap(gap, cell);
            if seen.insert(next.clone()) {
                pending.push((next, cell));
            }
        }
    }
    let gap_at_home = seen.iter().filter(|board| board[last] == 0);
    gap_at_home.map(|board| board[..last].to_vec()).collect()
}

/// A set of tiles, numbered from one.
struct Fenwick(Vec<usize>);

impl Fenwick {
    fn holding_all(tiles: usize) -> Self {
        Self((0..=tiles).map(lowest_bit).collect())
    }

    fn remove(&mut self, mut tile: usize) {
        while tile < self.0.len() {
            self.0[tile] -= 1;
            tile += lowest_bit(tile);
        }
    }

    fn count_up_to(&self, mut tile: usize) -> usize {
        let mut count = 0;
        while tile > 0 {
            count += self.0[tile];
            tile -= lowest_bit(tile);
        }
        count
    }

    /// The tile that has `rank` smaller ones.
    fn with_rank(&self, mut rank: usize) -> usize {
        let mut passed = 0;
        for bit in (0..=self.0.len().ilog2()).rev() {
            let next = passed + (1 << bit);
            if next < self.0.len() && self.0[next] <= rank {
                rank -= self.0[next];
                passed = next;
            }
        }
        passed + 1
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
