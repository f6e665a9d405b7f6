//! A user's text in Markdown, where it stays text.

use crate::escape;

pub fn text(label: &str) -> String {
    let literal =
        |it: char| if "\\`*_[]<>|&~$".contains(it) { format!("\\{it}") } else { it.into() };
    escape(label).chars().map(literal).collect()
}

/// To a file.
pub fn link(label: &str, path: &str) -> String {
    format!("[{}]({})", text(label), encoded(path, b"/.-_"))
}

pub fn web_link(label: &str, url: &str) -> String {
    format!("[{}]({})", text(label), encoded(url, b"/.-_:?&=#%+~,@"))
}

fn encoded(address: &str, plain: &[u8]) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || plain.contains(&byte);
    address
        .bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_text_in_a_table() {
        assert_eq!(super::link("a_b|<c>.rs", "a b).rs"), r"[a\_b\|\<c\>.rs](a%20b%29.rs)");
    }
}
