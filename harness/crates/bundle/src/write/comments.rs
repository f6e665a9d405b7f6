//! Takes blank lines and comments out of a library. Licence notices always stay.

use crate::text::{Edits, Place, Text};
use crate::{licences, tokens};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

/// The places of all tokens and brackets, in order. A doc comment is one token here.
fn token_places(stream: TokenStream, code: &str, places: &mut Vec<Place>) {
    for token in stream {
        let place = token.span().byte_range();
        if places.last().is_some_and(|last| last.end > place.start) {
            continue;
        }
        match token {
            TokenTree::Group(group) if !code[place.clone()].starts_with('/') => {
                places.push(place.start..place.start + 1);
                token_places(group.stream(), code, places);
                places.push(place.end - 1..place.end);
            }
            _ => places.push(place),
        }
    }
}

/// `replacement` is given two tokens and the text between them.
fn with_gaps(
    text: &Text,
    replacement: impl Fn(&str, &str, &str) -> Option<String>,
) -> Result<Text> {
    let code = text.as_str();
    let mut places = Vec::new();
    token_places(tokens::tokenize(code, "the bundle")?, code, &mut places);
    let mut edits = Edits::new(text);
    for pair in places.windows(2) {
        let gap = pair[0].end..pair[1].start;
        let new = replacement(&code[pair[0].clone()], &code[gap.clone()], &code[pair[1].clone()]);
        if let Some(new) = new {
            edits.replace(gap, &new);
        }
    }
    Ok(edits.apply())
}

/// Without the runs of empty lines that items leave behind, and with a tab for each four spaces of
/// indentation, which saves about a seventh of the size.
pub fn tightened(library: &Text) -> Result<Text> {
    with_gaps(library, |before, gap, after| {
        let (lines, indentation) = gap.rsplit_once('\n')?;
        let breaks = if before == "{" || after == "}" { "" } else { "\n" };
        let is_too_long = gap.trim().is_empty() && lines.matches('\n').count() > breaks.len();
        let gap = if is_too_long { format!("{breaks}\n{indentation}") } else { gap.to_owned() };
        Some(gap.split('\n').map(with_tabs).collect::<Vec<_>>().join("\n"))
    })
}

fn with_tabs(line: &str) -> String {
    let rest = line.trim_start_matches("    ");
    "\t".repeat((line.len() - rest.len()) / 4) + rest
}

/// Without comments, indentation and empty lines.
pub fn compacted(library: &Text) -> Result<Text> {
    with_gaps(library, |_, gap, _| match gap {
        "" | " " => None,
        _ if licences::is_notice(gap) => None,
        _ => Some(if gap.contains('\n') { "\n" } else { " " }.into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_but_never_a_licence_or_a_part_of_a_string() {
        let code = "const A: u8 = 1;\n// Copyright A\nmod m {\n    // Plain.\n    const B: &str = \"\n  // text\";\n}";
        assert_eq!(
            compacted(&Text::of(0, code)).unwrap().as_str(),
            "const A: u8 = 1;\n// Copyright A\nmod m {\nconst B: &str = \"\n  // text\";\n}"
        );
    }
}
