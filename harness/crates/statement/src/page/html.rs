//! Takes the tags out of a page. Markdown may hold some, too.

/// What each tag becomes when it opens, and when it closes. Any other `<` is a sign.
const TAGS: [(&str, &str, &str); 6] = [
    ("p|div|li|ul|ol|pre|br|hr|section|tr|blockquote|details|summary", "\n", "\n"),
    ("h1|h2|h3|h4", "\n## ", "\n"),
    ("code", "`", "`"),
    ("sub", "_{", "}"),
    ("sup", "^{", "}"),
    ("var|span|font|strong|em|b|i|u|a|img|center|table|tbody|td|th|html|body|wbr", "", ""),
];
const HIDDEN: [&str; 5] = ["script", "style", "head", "s", "del"];
const ENTITIES: [(&str, &str); 8] = [
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&le;", "≤"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&#34;", "\""),
    ("&nbsp;", " "),
];
const LONGEST_TAG: usize = 400;

pub fn without_markup(page: &str) -> String {
    let (mut text, mut rest) = (String::new(), page);
    let mut has_closing_tags = page.contains("</");
    while let Some((before, after)) = rest.split_once('<') {
        text.push_str(before);
        let Some((tag, after_tag)) = tag(after).filter(|_| has_closing_tags) else {
            text.push('<');
            rest = after;
            continue;
        };
        let name = tag.trim_matches('/').split(' ').next().unwrap_or_default();
        let known = TAGS.iter().find(|(names, ..)| names.split('|').any(|it| it == name));
        rest = after_tag;
        if HIDDEN.contains(&tag.split(' ').next().unwrap_or_default()) {
            let hidden = rest.split_once(&format!("</{name}>"));
            has_closing_tags = hidden.is_some();
            rest = hidden.map_or(rest, |(_, after)| after);
        } else if let Some((formula, after)) = (name == "var").then(|| rendered(rest)).flatten() {
            text.push_str(formula);
            rest = after;
        } else if let Some((_, opening, closing)) = known {
            text.push_str(if tag.starts_with('/') { closing } else { opening });
        } else {
            text.push('<');
            rest = after;
        }
    }
    text.push_str(rest);
    ENTITIES.iter().fold(text, |text, (entity, sign)| text.replace(entity, sign))
}

/// The inside of a tag whose `<` has been read, and what follows it.
fn tag(text: &str) -> Option<(&str, &str)> {
    let end = text.bytes().take(LONGEST_TAG).position(|byte| byte == b'>' || byte == b'<')?;
    Some((&text[..end], text[end..].strip_prefix('>')?))
}

/// A page that a browser saved has each formula as KaTeX drew it, with its TeX inside.
fn rendered(text: &str) -> Option<(&str, &str)> {
    let (inside, after) = text.starts_with("<span").then(|| text.split_once("</var>"))??;
    let (_, annotation) = inside.split_once("application/x-tex\">")?;
    Some((annotation.split_once("</annotation>")?.0, after))
}
