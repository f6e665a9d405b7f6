//! Takes comments out of a bundle's libraries. Licence notices always stay.

use super::Bundle;
use super::source::{self, Edits, Place, Tokens};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

const LICENCE_WORDS: [&str; 6] =
    ["copyright", "license", "licence", "spdx-", "©", "all rights reserved"];

pub fn is_licence(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    LICENCE_WORDS.iter().any(|word| comment.contains(word))
}

/// The contents of each library's module.
fn library_bodies(bundle: &Bundle) -> Result<Vec<TokenStream>> {
    let tokens = Tokens::new(source::tokenize(&bundle.source, "the bundle")?);
    let is_library = |at: usize| {
        tokens.is_word(at, "mod") && bundle.libraries.iter().any(|it| tokens.is_word(at + 1, it))
    };
    Ok((0..tokens.0.len())
        .filter(|&at| is_library(at))
        .filter_map(|at| Some(tokens.braces(at + 2)?.stream()))
        .collect())
}

/// The places of all tokens and brackets, in order. A doc comment is one token here.
fn token_places(stream: TokenStream, text: &str, places: &mut Vec<Place>) {
    for token in stream {
        let place = token.span().byte_range();
        if places.last().is_some_and(|last| last.end > place.start) {
            continue;
        }
        match token {
            TokenTree::Group(group) if !is_doc(&text[place.clone()]) => {
                places.push(place.start..place.start + 1);
                token_places(group.stream(), text, places);
                places.push(place.end - 1..place.end);
            }
            _ => places.push(place),
        }
    }
}

fn is_doc(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

fn edited(bundle: &Bundle, edit: impl Fn(&[Place], &mut Edits)) -> Result<Bundle> {
    let mut edits = Edits::new(&bundle.source);
    for body in library_bodies(bundle)? {
        let mut places = Vec::new();
        token_places(body, &bundle.source, &mut places);
        edit(&places, &mut edits);
    }
    Ok(Bundle { source: edits.apply(0..bundle.source.len()), ..bundle.clone() })
}

pub fn without_docs(bundle: &Bundle) -> Result<Bundle> {
    let text = bundle.source.as_str();
    let is_doc_at = |place: &Place| is_doc(&text[place.clone()]);
    edited(bundle, |places, edits| {
        for block in places
            .chunk_by(|left, right| is_doc_at(left) && is_doc_at(right))
            .filter(|it| is_doc_at(&it[0]))
        {
            let whole = block[0].start..block[block.len() - 1].end;
            if !is_licence(&text[whole.clone()]) {
                edits.remove(whole);
                continue;
            }
            // As a plain comment it outlives the item that it stood on.
            block.iter().for_each(|doc| edits.replace(doc.start + 2..doc.start + 3, ""));
        }
    })
}

/// Without the runs of empty lines that items leave behind.
pub fn without_gaps(bundle: &Bundle) -> Result<Bundle> {
    let text = bundle.source.as_str();
    edited(bundle, |places, edits| {
        for pair in places.windows(2) {
            let (gap, between) = (pair[0].end..pair[1].start, &text[pair[0].end..pair[1].start]);
            let is_at_bracket = &text[pair[0].clone()] == "{" || &text[pair[1].clone()] == "}";
            let breaks = if is_at_bracket { "\n" } else { "\n\n" };
            if between.trim().is_empty() && between.matches('\n').count() > breaks.len() {
                edits.replace(
                    gap,
                    format!("{breaks}{}", between.rsplit('\n').next().unwrap_or_default()),
                );
            }
        }
    })
}

/// Without comments, indentation and empty lines.
pub fn compacted(bundle: &Bundle) -> Result<Bundle> {
    edited(bundle, |places, edits| {
        for gap in places.windows(2).map(|pair| pair[0].end..pair[1].start) {
            match &bundle.source[gap.clone()] {
                "" | " " => {}
                between if is_licence(between) => {}
                between => edits.replace(gap, if between.contains('\n') { "\n" } else { " " }),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_librarys_comments_go_and_never_its_licence_or_strings() {
        let library = "//! Copyright A\n//! All of it.\nconst A: u8 = 1;\n    /// Doc.\n    // Plain.\n    const B: &str = \"\n  /// text\";";
        let source = format!("/// Mine.\nfn main() {{}}\nmod algo {{\n{library}\n}}\n");
        let bundle =
            without_docs(&Bundle { source, libraries: vec!["algo".into()], externals: Vec::new() })
                .unwrap();
        assert!(bundle.source.contains("// Plain.") && !bundle.source.contains("Doc."));
        assert_eq!(
            compacted(&bundle).unwrap().source,
            "/// Mine.\nfn main() {}\nmod algo {\n// Copyright A\n// All of it.\nconst A: u8 = 1;\nconst B: &str = \"\n  /// text\";\n}\n"
        );
    }
}
