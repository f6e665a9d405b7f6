//! Takes the tags out of a page. Markdown may hold some, too, beside formulas in which `<` is a sign.

use html_escape::decode_html_entities;

const FENCE: &str = "\n```\n";
/// What each tag becomes when it opens, and when it closes.
const TAGS: [(&str, &str, &str); 7] = [
    ("p|div|li|ul|ol|br|hr|section|tr|blockquote|details|summary", "\n", "\n"),
    ("pre", FENCE, FENCE),
    ("h1|h2|h3|h4", "\n## ", "\n"),
    ("code|tt", "`", "`"),
    ("sub", "_{", "}"),
    ("sup", "^{", "}"),
    ("var|span|font|strong|em|b|i|u|a|img|center|table|tbody|td|th|html|body|wbr", "", ""),
];
/// What stands on both sides of a `span` of Codeforces' classes.
const SPANS: [(&str, &str); 2] = [("tex-font-style-tt", "`"), ("tex-span", "$")];
const HIDDEN: [&str; 7] = ["script", "style", "head", "s", "del", "textarea", "select"];

#[derive(Clone, Copy)]
struct Tag<'a> {
    name: &'a str,
    attributes: &'a str,
    is_closing: bool,
}

enum Piece<'a> {
    Text(&'a str),
    /// With its source.
    Tag(Tag<'a>, &'a str),
}

struct Writer<'a> {
    text: String,
    rest: &'a str,
    /// In a whole page, every `<` opens a tag.
    is_whole_page: bool,
    is_preformatted: bool,
    /// What each open `span` ends with.
    spans: Vec<&'static str>,
}

pub fn without_markup(page: &str) -> String {
    if !page.contains("</") {
        return decode_html_entities(page).into_owned();
    }
    let is_whole_page = page.contains("<html") || page.contains("<body");
    let mut writer = Writer {
        text: String::new(),
        rest: page,
        is_whole_page,
        is_preformatted: false,
        spans: Vec::new(),
    };
    while let Some(piece) = writer.next_piece() {
        match piece {
            Piece::Text(text) => writer.text.push_str(&decode_html_entities(text)),
            Piece::Tag(tag, source) => writer.tag(tag, source),
        }
    }
    writer.text
}

impl<'a> Writer<'a> {
    fn next_piece(&mut self) -> Option<Piece<'a>> {
        while self.rest.starts_with("<!--") {
            self.take_until("-->");
        }
        let length = match self.rest.strip_prefix('<') {
            Some(inside) => 1 + tag_length(inside),
            None => self.rest.find('<').unwrap_or(self.rest.len()),
        };
        let source;
        (source, self.rest) = self.rest.split_at(length);
        let Some(inside) = source.strip_prefix('<').and_then(|it| it.strip_suffix('>')) else {
            return (!source.is_empty()).then_some(Piece::Text(source));
        };
        let bare = inside.trim_matches('/');
        let (name, attributes) = bare.split_once(char::is_whitespace).unwrap_or((bare, ""));
        Some(Piece::Tag(Tag { name, attributes, is_closing: inside.starts_with('/') }, source))
    }

    /// Moves past `end`, or to the end of the page.
    fn take_until(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        taken
    }

    fn tag(&mut self, tag: Tag, source: &str) {
        let Tag { name, attributes, is_closing } = tag;
        // As in the formula `a<b and c>d`.
        let is_sign =
            !self.is_whole_page && !attributes.trim().is_empty() && !attributes.contains('=');
        let known = TAGS.iter().find(|(names, ..)| names.split('|').any(|it| it == name));
        match (name, known) {
            _ if is_sign => self.text.push_str(source),
            ("script", _) if attributes.contains("math/tex") => {
                let formula = self.take_until("</script>");
                self.text.extend(["$", formula, "$"]);
            }
            _ if HIDDEN.contains(&name) && !is_closing => {
                _ = self.take_until(&format!("</{name}>"))
            }
            ("span" | "div", _) if attributes.contains("class=\"MathJax") => {
                self.skip_element(name)
            }
            // A page that a browser saved has each formula as KaTeX drew it, with its TeX inside.
            ("var", _) if !is_closing && self.rest.starts_with("<span") => {
                let drawn = self.take_until("</var>");
                let source = drawn.split_once("application/x-tex\">").map_or("", |it| it.1);
                self.text
                    .push_str(&decode_html_entities(source.split('<').next().unwrap_or_default()));
            }
            ("span", _) => self.span(tag),
            ("div", _) if self.is_preformatted && !is_closing => {}
            ("code", _) if self.is_preformatted => {}
            (_, Some((_, opening, closing))) => {
                self.is_preformatted =
                    if name == "pre" { !is_closing } else { self.is_preformatted };
                self.text.push_str(if is_closing { closing } else { opening });
            }
            _ if self.is_whole_page || attributes.contains("=\"") || is_closing => {}
            _ => self.text.push_str(source),
        }
    }

    fn span(&mut self, tag: Tag) {
        if tag.is_closing {
            return self.text.extend(self.spans.pop());
        }
        let known = SPANS.iter().find(|(class, _)| tag.attributes.contains(class));
        let mark = known.map_or("", |(_, mark)| mark);
        self.text.push_str(mark);
        self.spans.push(mark);
    }

    fn skip_element(&mut self, name: &str) {
        let mut depth = 1;
        while depth > 0
            && let Some(piece) = self.next_piece()
        {
            match piece {
                Piece::Tag(tag, _) if tag.name == name => {
                    depth += if tag.is_closing { -1 } else { 1 }
                }
                _ => {}
            }
        }
    }
}

/// Up to and with the `>` of a tag whose `<` has been read, or up to the next `<`.
fn tag_length(text: &str) -> usize {
    if !text.starts_with(|it: char| it.is_ascii_alphabetic() || "/!".contains(it)) {
        return 0;
    }
    let (mut is_quoted, mut previous) = (false, 0);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted && previous == b'=',
            b'>' if !is_quoted => return at + 1,
            b'<' | b'$' if !is_quoted => return at,
            _ => {}
        }
        previous = byte;
    }
    text.len()
}
