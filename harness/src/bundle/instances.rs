//! The functions that the compiler makes code for, read from the debug notes of its LLVM IR.
//! That tells which `impl` blocks a program really uses, which no lint does.

use std::collections::BTreeSet;

/// What the bundle is called in the IR.
pub const FILE_NAME: &str = "gavel-bundle.rs";

#[derive(Default, PartialEq)]
pub struct Instances {
    /// Each with its type arguments, and its line if it is the bundle's. Sorted.
    functions: Vec<(String, Option<usize>)>,
}

impl Instances {
    pub fn read(ir: &str) -> Self {
        let nodes = || ir.lines().filter(|line| line.starts_with('!'));
        let is_the_bundle =
            |line: &&str| line.contains("!DIFile(") && line.contains(&format!("{FILE_NAME}\""));
        let own_files: Vec<&str> =
            nodes().filter(is_the_bundle).filter_map(|line| line.split(' ').next()).collect();
        let function = |line: &str| {
            let name = between(line, "distinct !DISubprogram(name: \"", '"')?;
            let is_own = between(line, " file: ", ',').is_some_and(|it| own_files.contains(&it));
            let number = between(line, " line: ", ',').and_then(|it| it.parse().ok());
            Some((without_impl_numbers(name), number.filter(|_| is_own)))
        };
        let mut functions: Vec<_> = nodes().filter_map(function).collect();
        functions.sort();
        Self { functions }
    }

    pub fn lines(&self) -> BTreeSet<usize> {
        self.functions.iter().filter_map(|(_, line)| *line).collect()
    }
}

fn between<'a>(line: &'a str, start: &str, end: char) -> Option<&'a str> {
    line.split_once(start)?.1.split(end).next()
}

/// A closure's type is named after its `impl`, by a number that shifts when another is left out.
fn without_impl_numbers(name: &str) -> String {
    let mut parts = name.split("impl");
    let first = parts.next().unwrap_or_default();
    let unnumbered = |part| str::trim_start_matches(part, |it: char| "#$0123456789".contains(it));
    [first].into_iter().chain(parts.map(unnumbered)).collect::<Vec<&str>>().join("impl")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ir(argument: &str) -> Instances {
        Instances::read(&format!(
            "!7 = !DIFile(filename: \"{FILE_NAME}\", directory: \"\")\n\
             !8 = distinct !DISubprogram(name: \"read<{argument}>\", scope: !1, file: !7, line: 12, type: !2)\n\
             !9 = distinct !DISubprogram(name: \"map\", scope: !1, file: !70, line: 99, type: !2)"
        ))
    }

    #[test]
    fn only_the_bundles_lines_count_and_types_tell_instances_apart() {
        assert_eq!(ir("i32").lines(), [12].into());
        assert!(ir("i32") != ir("i64"));
        assert!(ir("a::{impl#3}::f") == ir("a::{impl#12}::f"));
    }
}
