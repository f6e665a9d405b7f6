//! Planted faults shrink to the smallest input that shows them.

use crate::sandbox::Sandbox;

const LIST: &str = "let n = rng.size(1..=30); writeln!(out, \"{n}\")?;
    kit::write_line(out, rng.vec(n, |rng| rng.int(VALUES)))?;";
const READ_LIST: &str = "let mut input = contest::Scanner::new(reader);
    let n: usize = input.read()?; let a: Vec<i32> = input.vec(n)?;";

/// The inputs that three seeds shrink to.
fn shrunk(generator: &str, body: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.problem("planted", body);
    sandbox.settings("planted", "time-limit = '300ms'");
    sandbox.run(&["add-stress", "planted", "--no-brute"]).exits(0);
    let kit = format!(
        "fn generate(rng: &mut kit::Rng, mut out: impl std::io::Write) -> kit::Result<()> {{ {generator} Ok(()) }}
        kit::stress!(planted::solve, generate);"
    );
    sandbox.write("crates/planted/kit/stress.rs", kit);
    let hunt = |seed| {
        sandbox.run(&["stress", "planted", "--seed", seed, "--runs", "5000000"]).exits(1);
        let input = sandbox.read("cases/planted/stress-1.in");
        std::fs::remove_file(sandbox.path("cases/planted/stress-1.in")).unwrap();
        input
    };
    ["1", "2", "3"].map(hunt).into()
}

#[track_caller]
fn assert_list_shrinks(values: &str, fault: &str, smallest: &str) {
    assert_eq!(
        shrunk(&LIST.replace("VALUES", values), &format!("{READ_LIST} {fault}")),
        [smallest; 3]
    );
}

#[test]
fn overflow() {
    let sum = "write!(writer, \"{}\", a.iter().fold(0, |sum, it| sum + it))?;";
    assert_list_shrinks("0..=1_000_000_000", sum, "3\n147483648 1000000000 1000000000\n");
}

#[test]
fn off_by_one() {
    assert_list_shrinks(
        "0..=100",
        "let mut seen = [0; 100]; for &it in &a { seen[it as usize] += 1; }",
        "1\n100\n",
    );
}

#[test]
fn duplicates() {
    let fault = "let large: Vec<_> = a.iter().filter(|&&it| it >= 50).collect();
        assert!(large.iter().collect::<std::collections::HashSet<_>>().len() == large.len());";
    assert_list_shrinks("1..=1000", fault, "2\n50 50\n");
}

#[test]
fn a_rare_value() {
    assert_list_shrinks("1..=100_000", "assert!(!a.contains(&31_337));", "1\n31337\n");
}

#[test]
fn elements_far_apart() {
    let fault = "let at = |value| a.iter().position(|&it| it == value);
        assert!(at(71).zip(at(29)).is_none_or(|(first, second)| first > second));";
    assert_list_shrinks("1..=100", fault, "2\n71 29\n");
}

#[test]
fn a_hang() {
    let fault =
        "if a.windows(2).any(|pair| pair[0] > pair[1] + 5) { loop { std::hint::black_box(0); } }";
    assert_list_shrinks("0..=100", fault, "2\n6 0\n");
}

#[test]
fn a_trees_shape() {
    let generator = "let n = rng.size(1..=30); writeln!(out, \"{n}\")?;
        for (a, b) in rng.tree(n) { writeln!(out, \"{a} {b}\")?; }";
    let fault = "let mut input = contest::Scanner::new(reader); let n: usize = input.read()?;
        let mut degree = vec![0; n + 1];
        for end in input.vec::<usize>(2 * n - 2)? { degree[end] += 1; }
        assert!(degree.iter().filter(|&&it| it >= 3).count() < 2);";
    // Two vertices of degree three need six vertices, and have one shape there.
    for tree in shrunk(generator, fault) {
        assert!(tree.starts_with("6\n"), "{tree}");
    }
}
