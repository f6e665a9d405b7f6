//! The generator against the checker, and the checker against inputs that were written by hand.

use super::Description;
use super::generate::shapes::{self, Shape};
use super::generate::{Inputs, MOST_HALVINGS, Style};
use crate::shared::random::Random;
use crate::shrink::{Generated, Subject, shrink};
use std::collections::BTreeSet;

/// One for each part of the notation, and for the ways in which they meet.
const DESCRIPTIONS: [&str; 44] = [
    "n:300; a[n]:-1e18..1e18",
    "n:2..200 q:200; q(l:1..n r:l+1..=n)",
    "n:200 m:0..200; m(a:n b:a+1..n)",
    "t:100; t(n:300; a[n]:9; b[n]:1..a[i]); sum n <= 300",
    "t:50; t(h:99 w:99; h(s:[.#]{w})); sum h*w <= 400",
    "h:500 w:500; if 2 <= h*w <= 500; h(s:[.#SG]{w}); if count(s, 'S') == 1 and count(s, 'G') == 1",
    "n:2..200; p[n]:n distinct; if p[i] != i",
    "n:99; x[n]:-60..60 increasing; y[n]:0..5 sorted; z[n]:200 decreasing; w[n]:3 reversed",
    "n:2..200; p[n-1]:1..i; tree(n) ordered w:1e9",
    "n:30 m:0..300; graph(n, m); connected(n, m) zero-based",
    "n:30 m:0..99; connected(n, m) loops repeats c:{-1, 1}",
    "n:12 m:0..n*(n-1); m(u:n v:n; if u != v) distinct",
    "n:99; n(x:200 distinct t:1e9 increasing)",
    "n:20; n(x:6 y:6 c:9) distinct(x, y)",
    "h:9 w:9; a[h][w]:1..h*w distinct",
    "n:20; a[n][n]:0..9; if a[i][i] == 0",
    "n:50 q:99; q(1 x:n | 2 l:n r:l..n | 'ask' k:3 b[k]:n); if count(kind, 2) >= 1",
    "n:2..200 even; s:[AB]{n}; if count(s, 'A') == 1 or n > 4; p:2..1e9 prime; a[n]:99 odd",
    "n:40; n(s:[a-c]{1..50} distinct); sum len(s) <= 200",
    "n:30; w[n]:[a-z]{1..5} distinct; op[n]:{add, remove, +}",
    "x:-9.99..9.99 y:x..10 decimals 3; if x + y >= 0.5",
    "s:[1-9][0-9]{0..99}; t:[0-9]{len(s)}; if s != t",
    "n:4..99 a:0..n b:0..n c:0..n; if a + b + c == n - 1",
    "k:99 n:99; if k <= n; a[n]:0..1e9; if sum(a) <= 1000; b[n]:3; if b[1] < 3 and b[i] != b[i+1]",
    "n:6; a[2^n]:9; (n-1)(b[n-i]:9)",
    "a:1e9 b:1e9; if gcd(a, b) == 1 and not a == b and abs(a - b) <= 1e6",
    "n:50; a[n]:0..n; if sum(a) == n - 1",
    "n:2..99; s:[abc]{n}; if count(s, 'a') == 1; t:[xy]{1..9}; if count(t, 'x') >= 1",
    "n:300; n(l:2..999 r:l..999); if r[i] < l[i+1]",
    "t:50; t(n:300; c[n]:300); sum c <= 300",
    "n:300 m:300; if n+m <= 300; a[n]:9; b[m]:9",
    "s:[01]{1..300}; t:[01]{1..len(s)}",
    "n:200; n(c:[LR] x:-5..5 y:x..5) distinct",
    "n:12 m:0..200; graph(n, m) directed; connected(n, m) directed loops",
    "n:30 m:0..300; graph(n, m) dag w:9; connected(n, m) dag ordered repeats",
    "n:2..30 m:99; graph(n, m) directed loops reach(1, n); graph(n, m) dag reach(n, 1)",
    "n:30 m:0..99 s:n t:n; graph(n, m) directed reach(s); graph(n, m) ordered reach(s, t)",
    "n:50; tree(n) dag zero-based reach(0)",
    "n:99; p[n] permutation; q[n]:0..n-1 permutation; n(x permutation y:9); a[n][3] permutation",
    "n:99 k:26; s:[a-z]{n} first(k); n(c:[A-Z] first(k))",
    "h:3..30 w:4..30; h(s:[.#SG]{w} border('#')); if count(s, 'S') == 1 and count(s, 'G') == 1",
    "h:20 w:20; a[h][w]:-1..5 border(0)",
    "n:99; a[2*n]:n max-copies(2)",
    "n:99 k:5; n(x:50 max-copies(k) y:9)",
];

fn inputs(text: &str) -> Inputs {
    Inputs::new(Description::parse(text).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

#[track_caller]
fn assert_fits(inputs: &Inputs, input: &[u8]) {
    let description = &inputs.description;
    let shown = String::from_utf8_lossy(input);
    assert_eq!(description.check(input), Ok(()), "{}\n{shown}", description.text);
}

#[test]
fn directed_graphs_come_in_all_their_forms() {
    // Three vertices have six directed pairs. Two of the 20 triples are cycles, and 12 have a pair
    // in both directions.
    for (text, expected) in [("graph(3, 3) directed", 20), ("graph(3, 3) dag", 6)] {
        let inputs = inputs(text);
        let graph = |index| {
            let input = inputs.make(&Style::of_case(&inputs.description, 1, index)).unwrap().input;
            BTreeSet::from_iter(input.chunks(4).map(<[u8]>::to_vec))
        };
        assert_eq!(BTreeSet::from_iter((0..2000).map(graph)).len(), expected, "{text}");
    }
}

#[test]
fn an_outline_is_written_as_a_description_of_the_same_inputs() {
    for text in DESCRIPTIONS {
        let written = Description::parse(text).unwrap().outline.to_string();
        let (original, copy) = (inputs(text), inputs(&written));
        assert_eq!(copy.description.outline.to_string(), written);
        for index in 0..20 {
            let made = |it: &Inputs| it.make(&Style::of_case(&it.description, 1, index)).unwrap();
            assert!(made(&original).input == made(&copy).input, "{written}");
        }
    }
}

/// Takes an input for a failure while it has a third of its first length.
struct Shrinking<'a> {
    inputs: &'a Inputs,
    least_bytes: usize,
    replays: usize,
}

impl Subject for Shrinking<'_> {
    fn replay(&mut self, choices: &[u64]) -> Option<Generated> {
        self.replays += 1;
        let generated = self.inputs.replay(choices)?;
        assert_fits(self.inputs, &generated.input);
        Some(generated)
    }

    fn fails(&mut self, generated: &Generated) -> bool {
        generated.input.len() >= self.least_bytes
    }

    fn out_of_time(&self) -> bool {
        self.replays > 60
    }
}

#[test]
fn all_that_is_generated_or_shrunk_fits() {
    for text in DESCRIPTIONS {
        let inputs = &mut inputs(text);
        let mut shrunk = 0;
        for index in 0..80 {
            let made = inputs.make(&Style::of_case(&inputs.description, 1, index));
            let generated = made.unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_fits(inputs, &generated.input);
            let choices: Vec<u64> = generated.draws.iter().map(|draw| draw.choice).collect();
            assert!(
                inputs.replay(&choices).is_some_and(|it| it.input == generated.input),
                "{text}: {index}"
            );
            inputs.learn_from(&generated.input);
            if index % 16 == 3 {
                let least_bytes = generated.input.len() / 3;
                let mut subject = Shrinking { inputs, least_bytes, replays: 0 };
                shrink(generated, &mut subject);
                shrunk += subject.replays;
            }
        }
        assert!(shrunk > 0, "{text}");
        for shape in listed(inputs) {
            let made = inputs
                .make(&shape.style)
                .unwrap_or_else(|error| panic!("{text}, {}: {error}", shape.name));
            assert_fits(inputs, &made.input);
        }
    }
}

fn listed(inputs: &Inputs) -> Vec<Shape> {
    [shapes::smallest(&inputs.description, 1), shapes::largest(&inputs.description, 1)].concat()
}

#[test]
fn all_that_a_search_tries_fits_at_every_size() {
    for text in DESCRIPTIONS {
        let (inputs, random) = (inputs(text), &mut Random::of_seed(1));
        let description = &inputs.description;
        let mut styles = shapes::candidates(description, 1);
        for _ in 0..20 {
            let style = Style::any_large(description, random);
            styles.extend([style.varied(description, random), style]);
        }
        let halved =
            styles.iter().zip((0..=MOST_HALVINGS).cycle()).map(|(it, times)| it.halved(times));
        let made = Vec::from_iter(halved.filter_map(|style| inputs.make(&style).ok()));
        made.iter().for_each(|it| assert_fits(&inputs, &it.input));
        assert!(made.len() >= 10, "{text}: {}", made.len());
    }
}

/// Each size with its bound, and the most that it gets.
fn reach(text: &str) -> String {
    let inputs = inputs(text);
    let reached = inputs.sizes().into_iter().map(|size| {
        let styles = shapes::reaching(&inputs.description, size.var, 1);
        let made = styles.iter().filter_map(|it| inputs.make(&it.style).ok());
        let peak =
            made.inspect(|it| assert_fits(&inputs, &it.input)).map(|it| it.peaks[size.var]).max();
        format!("{} {}/{}", size.name, peak.flatten().unwrap_or(0), size.bound)
    });
    Vec::from_iter(reached).join(", ")
}

#[test]
fn a_size_reaches_the_most_that_a_valid_input_can_have() {
    for (text, expected) in [
        ("n:90 m:90; if n+m <= 60; a[n]:9; b[m]:9", "n 59/59, m 59/59"),
        ("n:30 m:0..1000; graph(n, m)", "n 30/30, m 435/435"),
        ("n:30 m:n*n; m(x:n y:n) distinct", "n 30/30, m 900/900"),
        ("n:2..30 m:n*(n-1); m(u:n v:n; if u != v) distinct", "n 30/30, m 870/870"),
        ("n:50; a[n]:1e15 increasing; if a[1] == 1; if a[i+1] % a[i] == 0", "n 50/50"),
        // So many primes are below 10,000.
        ("n:2000; a[n]:1e4 prime distinct", "n 1229/2000"),
        ("n:99; s:[ab]{n}; t:[ab]{1..n}", "n 99/99, len(t) 99/99"),
    ] {
        assert_eq!(reach(text), expected, "{text}");
    }
}

#[test]
fn making_an_input_can_be_interrupted() {
    for text in ["n:1000 m:n*(n-1)/2; graph(n, m)", "n:1e6; s:[ab]{n}"] {
        let mut inputs = inputs(text);
        inputs.is_cancelled = Box::new(|| true);
        let made = inputs.make(&Style::largest(&inputs.description, 0));
        assert_eq!(made.err().unwrap().to_string(), "interrupted");
    }
}

#[test]
fn only_independent_blocks_after_a_count_are_split() {
    let alone = |text: &str, input: &str| {
        let tests = Description::parse(text).unwrap().tests_of(input.as_bytes())?;
        assert!(
            tests
                .iter()
                .all(|it| it.alone.trim_ascii().ends_with(input[it.range.clone()].as_bytes()))
        );
        Some(
            Vec::from_iter(tests.into_iter().map(|it| String::from_utf8(it.alone).unwrap()))
                .concat(),
        )
    };
    let tests = "t:9; t(n:9; a[n]:9); sum n <= 9";
    assert_eq!(alone(tests, "2\n1\n5\n2\n6 7\n").unwrap(), "1\n1\n5\n1\n2\n6 7\n");
    assert_eq!(
        alone(tests, "\u{feff}2\r\n\r\n1\r\n5 \r\n1\r\n6").unwrap(),
        "1\n1\r\n5\n1\n1\r\n6\n"
    );
    for text in
        ["t:2..9; t(x:9)", "t:9; t(x:9 increasing)", "t:9; t(x:9) distinct", "t:9; t(1 | 2)"]
    {
        assert_eq!(alone(text, "2\n1\n2\n"), None, "{text}");
    }
}

fn shape(text: &str, name: &str) -> String {
    let inputs = inputs(text);
    let shape = listed(&inputs).into_iter().find(|it| it.name == name).expect(name);
    String::from_utf8(inputs.make(&shape.style).unwrap().input).unwrap().trim().replace('\n', "/")
}

#[test]
fn each_shape_is_what_its_name_says() {
    for (text, name, expected) in [
        ("n:4; a[n]:7", "smallest", "1/1"),
        ("n:4; a[n]:7", "sorted", "4/1 3 5 7"),
        ("n:4; a[n]:n distinct", "reversed", "4/4 3 2 1"),
        ("n:4; a[n]:7", "alternating", "4/7 1 7 1"),
        ("n:4; a[n]:-99..99", "consecutive", "4/0 1 2 3"),
        ("s:[a-b]{4}", "last-highest", "aaab"),
        ("s:[()]{6}", "sorted", "((()))"),
        ("n:9 m:9; if n+m <= 6; a[n]:1; b[m]:1", "random", "3 3/1 1 1/1 1 1"),
        ("t:9; t(n:3; a[n]:1); sum n <= 6", "random", "2/3/1 1 1/3/1 1 1"),
        ("t:3; t(n:6; a[n]:1); sum n <= 6", "uneven-tests", "3/4/1 1 1 1/1/1/1/1"),
        ("n:4; t:9; t(s:[a]{1..n}); sum len(s) <= 9", "rising-tests", "4/3/a/aa/aaa"),
        ("n:4 k:9; a[n]:7", "low-lists", "4 9/1 1 1 1"),
        ("n:4; tree(n)", "path", "4/1 2/2 3/3 4"),
        ("n:4; graph(n, 3) dag reach(1, n)", "path", "4/1 2/2 3/3 4"),
        ("n:4; tree(n)", "star", "4/1 2/1 3/1 4"),
        ("n:7; p[n-1]:i", "middle", "7/1 1 2 2 3 3"),
        ("n:9 q:2; q(1 x:n | 2 l:n r:l..n)", "only-kind-2", "9 2/2 1 9/2 1 9"),
        ("t:3; t(n:6; a[n]:1); sum n <= 6", "highest", "1/6/1 1 1 1 1 1"),
        ("t:3; t(n:6; a[n]:1); sum n <= 6", "most-tests", "3/2/1 1/2/1 1/2/1 1"),
        ("h:9 w:9; if h*w <= 9; h(s:[a]{w})", "random", "3 3/aaa/aaa/aaa"),
        ("h:4 w:4; if h*w <= 4; h(s:[a]{w})", "first-size-smallest", "1 4/aaaa"),
    ] {
        assert_eq!(shape(text, name), expected, "{text}: {name}");
    }
}

#[test]
fn a_misfit_is_named_with_its_place_and_its_bound() {
    for (text, input, expected) in [
        ("n:5; a[n]:9", "\u{feff}2 \r\n\r\n1  9", ""),
        ("n:0..5; a[n]:9; k:1", "0\n1\n", ""),
        ("n:5; a[n]:9", "2\n1 10", "line 2, token 2: `a[2]` is `10`, above its upper bound of 9"),
        ("n:5; a[n]:9", "2\n1\n2", "line 2: the line ends where `a[2]` should come"),
        ("n:5; a[n]:9", "1 1", "line 1, token 2: the line should have ended"),
        ("n:5", "1\n1", "line 2, token 1: the input should have ended"),
        ("n:5", "x", "not an integer"),
        ("l:5 r:l..5", "3 2", "below its lower bound of 3"),
        ("a[3]:9 distinct", "1 2 1", "token 3: `a[3]` is `1`, which has come before"),
        ("3(a:9 increasing)", "1\n2\n2", "line 3, token 1: `a` is `2`, which is out of order"),
        ("2(a:9 b:9) distinct", "1 2\n1  2", "line 2: the same has come before"),
        ("s:[a-z]{2}", "abc", "3 characters and not 2"),
        ("s:[A-Z][a-z]{0..5}", "AbC", "character 3, `C`, is not allowed"),
        ("x:0.0..1.0", "0.25", "write `decimals 2`"),
        ("2(1 x:5 | 2 y:{a, b})", "1 5\n2 c", "`y` is `c`, which is not one of a, b"),
        ("tree(4)", "1 2\n2 3\n3 1", "do not connect"),
        ("graph(3, 2)", "1 2\n2 1", "line 2: this edge has come before"),
        ("graph(3, 1)", "1 4", "the vertex 4 is not from 1 to 3"),
        ("graph(2, 2) directed", "1 2\n2 1", ""),
        ("graph(2, 2) directed", "1 2\n1 2", "line 2: this edge has come before"),
        ("graph(4, 4) dag", "4 1\n1 2\n2 3\n1 3", ""),
        ("graph(4, 4) dag", "4 1\n1 2\n2 3\n3 1", "the edges have a cycle"),
        ("graph(4, 2) reach(1, 3)", "1 2\n3 2", ""),
        ("graph(4, 2) directed reach(1, 3)", "1 2\n3 2", "3 cannot be reached from the vertex 1"),
        ("graph(3, 2) directed reach(2)", "2 1\n1 3", ""),
        ("graph(3, 2) directed reach(1)", "2 1\n1 3", "not all vertices can be reached"),
        ("p[3] permutation", "3 1 4", "above its upper bound of 3"),
        ("p[2]:0..2 permutation", "0 1", "`p` has each value of its range does not hold"),
        ("k:9; s:[a-z]{3} first(k)", "2\nabc", "`c` is not among the first 2 letters"),
        ("3(s:[.#]{3} border('#'))", "###\n#.#\n###", ""),
        (
            "3(s:[.#]{3} border('#'))",
            "###\n#..\n###",
            "line 2, token 1: `s` is `#..`, but the border",
        ),
        ("a[3][3]:0..1 border(0)", "0 0 0\n0 1 0\n0 1 0", "line 3, token 2"),
        ("a[4]:9 max-copies(2)", "1 2 1 1", "token 4: `a[4]` is `1`, which has come 2 times"),
        ("2(n:9); sum n <= 9", "5\n5", "`sum n <= 9` does not hold"),
        ("p[3]:3; if p[i] != i", "2 1 3", "does not hold for i = 3"),
        ("n:9 odd", "4", "`n` is odd does not hold"),
        ("n:1e18; n(a[0]:9)", "1000000000000000000", ""),
    ] {
        let misfit =
            Description::parse(text).unwrap().check(input.as_bytes()).err().unwrap_or_default();
        assert!(
            misfit.contains(expected) && misfit.is_empty() == expected.is_empty(),
            "{text}: {misfit}"
        );
    }
}

#[test]
fn an_error_points_at_its_place_and_gives_an_example() {
    let deep = "1(".repeat(99) + "x:1";
    for (text, rest, cause) in [
        ("N:5; a[n]:9", "n]:9", "did you mean `N`?"),
        ("n:5; a[n:9", ":9", "`]` is missing"),
        ("n:5 n:5", "n:5", "there is a `n` already"),
        ("n:9..1", "9..1", "this range is empty"),
        ("n:1e30", "1e30", "string of digits"),
        ("n:5; a[n]:9; if a > 1", "a > 1", "takes one index"),
        ("n:5; p[n]:perm", "perm", "write `permutation`"),
        ("n:5; p[n]:n perm", "perm", "write `permutation`"),
        ("n:5 m:5; dag(n, m)", "dag(n, m)", "write `dag` after a graph"),
        ("n:5; s:[a]{n} border('a')", "s:[a]{n} border('a')", "only for the rows of a grid"),
        ("t:5; t(n:5", "", "`)` is missing"),
        ("s:[a-z{5}", "", "ends with `]`"),
        ("n:5; if n", "", "a comparison is missing"),
        ("", "", "a line of the input is missing"),
        (&deep, "1(1(1(1(1(1(1(1(1(1(1(1(1(1(1(1(1(1(…", "nested deeper"),
    ] {
        let error = Description::parse(text).err().expect(text).to_string();
        let [message, line, caret, example] = error.lines().collect::<Vec<_>>()[..] else {
            panic!("{error}")
        };
        assert!(message.contains(cause) && example.starts_with("for example: "), "{error}");
        assert_eq!(&line[caret.len() - 1..], rest, "{error}");
    }
}

#[test]
fn what_cannot_be_made_is_an_error() {
    for (text, cause) in [
        ("n:5..9; a[n]:3 distinct", "`a` has enough different values"),
        ("a:9 b:9; if a + b > 18", "`if a + b > 18`"),
        ("n:3 m:5..9; graph(n, m)", "the edges fit"),
        ("n:1e9; a[n]:9", "more than 32.0 MiB"),
        ("t:1e4; t(n:2e5; a[n]:9)", "sum n <= 2e5"),
    ] {
        let inputs = inputs(text);
        let error = inputs.make(&Style::largest(&inputs.description, 0)).err().expect(text);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// Every piece of every description, cut off or with one character left out.
#[test]
fn no_text_makes_the_parser_or_the_generator_panic() {
    let mut parsed = 0;
    for text in DESCRIPTIONS {
        for at in 0..text.len() {
            for damaged in [text[..at].to_owned(), format!("{}{}", &text[..at], &text[at + 1..])] {
                let Some(inputs) =
                    Description::parse(&damaged).ok().and_then(|it| Inputs::new(it).ok())
                else {
                    continue;
                };
                parsed += 1;
                if let Some(generated) = inputs.replay(&[1, 2, 1, 3, 0, 2, 5]) {
                    assert_fits(&inputs, &generated.input);
                }
            }
        }
    }
    assert!(parsed > 300);
}
