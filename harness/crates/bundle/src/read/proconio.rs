//! Writes out proconio's two procedural macros, `#[fastout]` and `#[derive_readable]`.

use crate::text::Edits;
use crate::tokens::place;
use syn::{Attribute, Block, ItemStruct};

pub const MACROS: [&str; 2] = ["fastout", "derive_readable"];
const READABLE: &str = "::proconio::source::Readable";

const BEFORE_BODY: &str = "{
    let mut __fastout = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused_macros)]
    macro_rules! print { ($($t:tt)*) => {{ use ::std::io::Write as _; ::std::write!(__fastout, $($t)*).unwrap(); }} }
    #[allow(unused_macros)]
    macro_rules! println { ($($t:tt)*) => {{ use ::std::io::Write as _; ::std::writeln!(__fastout, $($t)*).unwrap(); }} }
    let __result = ";
const AFTER_BODY: &str = ";
    ::std::io::Write::flush(&mut __fastout).unwrap();
    __result
}";

fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| it.path().segments.last().is_some_and(|last| last.ident == name))
}

/// The function gets a buffer, to which `print!` and `println!` in its body write.
pub fn expand_fastout(attributes: &[Attribute], body: &Block, edits: &mut Edits) {
    let Some(attribute) = find(attributes, "fastout") else { return };
    let body = place(body);
    edits.remove(place(attribute));
    edits.insert(body.start, BEFORE_BODY);
    edits.insert(body.end, AFTER_BODY);
}

/// Each field is read by its written type, and gets the type that this gives.
pub fn expand_readable(item: &ItemStruct, code: &str, edits: &mut Edits) {
    let Some(attribute) = find(&item.attrs, "derive_readable") else { return };
    edits.remove(place(attribute));
    let mut reads = String::new();
    for (at, field) in item.fields.iter().enumerate() {
        let written = place(&field.ty);
        let member = field.ident.as_ref().map_or(at.to_string(), ToString::to_string);
        reads += &format!("{member}: <{} as {READABLE}>::read(source), ", &code[written.clone()]);
        edits.insert(written.start, "<");
        edits.insert(written.end, &format!(" as {READABLE}>::Output"));
    }
    let name = &item.ident;
    edits.insert(place(item).end, &format!("
impl {READABLE} for {name} {{
    type Output = Self;
    fn read<__R: ::std::io::BufRead, __S: ::proconio::source::Source<__R>>(source: &mut __S) -> Self {{
        Self {{ {reads}}}
    }}
}}"));
}
