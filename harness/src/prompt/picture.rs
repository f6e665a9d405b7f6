//! The rows of a prompt's text that are around its cursor.

use gavel_os::ui::{self, Block};
use gavel_text::{boundary, escape};

const MOST_ROWS: usize = 10;
/// No more is laid out on each side of the cursor, however much was pasted.
const NEAR_BYTES: usize = 8 << 10;
const MARGIN: usize = 2;

/// `before` and `after` are the text on either side of the cursor.
pub fn picture(before: &str, after: &str, columns: usize) -> Block {
    let start = boundary(before.as_bytes(), before.len().saturating_sub(NEAR_BYTES));
    let after = &after[..boundary(after.as_bytes(), NEAR_BYTES)];
    // The last column stays free for the cursor.
    let mut rows =
        Rows { all: vec![String::new()], used: 0, room: columns.saturating_sub(MARGIN + 1) };
    rows.add(&before[start..]);
    let (cursor_row, column) = (rows.all.len() - 1, rows.used);
    rows.add(after);
    let end = rows.all.len().min((cursor_row + MOST_ROWS / 2).max(MOST_ROWS));
    let first = end.saturating_sub(MOST_ROWS);
    let with_margin = |at: usize| {
        let is_cut = at == first && first > 0 || at + 1 == end && end < rows.all.len();
        let mark = match at {
            _ if is_cut => '…',
            0 => '>',
            _ => ' ',
        };
        format!("{mark} {}", rows.all[at])
    };
    Block {
        rows: (first..end).map(with_margin).collect(),
        cursor_row: cursor_row - first,
        cursor_column: MARGIN + column,
    }
}

struct Rows {
    all: Vec<String>,
    /// Of the last row.
    used: usize,
    room: usize,
}

impl Rows {
    fn add(&mut self, text: &str) {
        for character in text.chars() {
            let shown =
                if character == '\n' { String::new() } else { escape(character.to_string()) };
            let width = ui::width(&shown);
            if character == '\n' || self.used + width > self.room {
                self.all.push(String::new());
                self.used = 0;
            }
            self.all.last_mut().into_iter().for_each(|row| row.push_str(&shown));
            self.used += width;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::picture;

    #[test]
    fn long_lines_wrap_and_control_characters_stay_text() {
        let block = picture("abcdefg両\n\x1b", "z", 11);
        assert_eq!(block.rows, ["> abcdefg", "  両", "  \\x1bz"]);
        assert_eq!((block.cursor_row, block.cursor_column), (2, 6));
    }

    #[test]
    fn a_long_text_shows_the_rows_around_the_cursor() {
        let block = picture(&"up\n".repeat(100_000), &"down\n".repeat(100), 80);
        assert_eq!((block.rows.len(), block.cursor_row), (10, 5));
        assert_eq!([&block.rows[0], &block.rows[5], &block.rows[9]], ["… up", "  down", "… down"]);
    }
}
