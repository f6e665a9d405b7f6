//! File names that every system can hold, so that an archive opens anywhere.

const FORBIDDEN: &str = r#"<>:"\|?*"#;
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
/// Leaves room for the folders above within the 260 characters that many Windows tools allow.
const MAX_PART_BYTES: usize = 100;

/// Windows reserves these names, with any extension.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    DEVICES.contains(&stem.as_str())
        || port.is_some_and(|it| matches!(it.as_bytes(), [b'0'..=b'9']))
}

/// The nearest portable name to a path with forward slashes.
pub fn mend(path: &str) -> String {
    path.split('/').map(mend_part).collect::<Vec<_>>().join("/")
}

fn mend_part(part: &str) -> String {
    let mut mended = part.replace(|it: char| it.is_control() || FORBIDDEN.contains(it), "_");
    if mended.len() > MAX_PART_BYTES {
        let id = xxhash_rust::xxh3::xxh3_64(part.as_bytes()) as u32;
        mended.truncate(gavel_text::boundary(mended.as_bytes(), MAX_PART_BYTES - 9));
        mended += &format!("-{id:08x}");
    }
    // Hidden and generated names would be skipped when the folder is read.
    if mended.is_empty()
        || mended.starts_with('.')
        || is_device(&mended)
        || super::is_generated(part)
    {
        mended.insert(0, '_');
    }
    if mended.ends_with(['.', ' ']) {
        mended.push('_');
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::mend;

    #[test]
    fn only_what_some_system_refuses_is_changed() {
        for (name, mended) in [
            ("edge/émpty 1.x", "edge/émpty 1.x"),
            ("console/com10", "console/com10"),
            ("Aux/nul.txt/COM1", "_Aux/_nul.txt/_COM1"),
            ("a:b?", "a_b_"),
            ("C:\\up", "C__up"),
            ("../x./", "_.._/x._/_"),
        ] {
            assert_eq!(mend(name), mended);
        }
        let [one, two] = ["1", "2"].map(|end| mend(&("é".repeat(200) + end)));
        assert!(one != two && one.len() <= 100);
    }
}
