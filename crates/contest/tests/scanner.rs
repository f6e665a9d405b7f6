use contest::Scanner;
use std::io::{self, BufReader, Read};

/// Runs `check` with buffers that split the text at every possible place.
fn scan(text: impl AsRef<[u8]>, check: impl Fn(&mut Scanner<BufReader<&[u8]>>)) {
    for capacity in [1, 2, 3, 5, 8, 13, 4096] {
        check(&mut Scanner::new(BufReader::with_capacity(capacity, text.as_ref())));
    }
}

fn message<T: std::fmt::Debug>(result: contest::Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn reads_every_kind_of_value() {
    scan("1 -2 +3\n2.5e1 xé word bytes\n7 8 9\n1 2\n3 4\n#.\n.#", |input| {
        assert_eq!(input.read::<(u8, i64, usize)>().unwrap(), (1, -2, 3));
        assert_eq!(input.read::<(f64, char, char)>().unwrap(), (25.0, 'x', 'é'));
        assert_eq!(input.read::<String>().unwrap(), "word");
        assert_eq!(input.read::<Vec<u8>>().unwrap(), b"bytes");
        assert_eq!(input.vec::<u32>(3).unwrap(), [7, 8, 9]);
        assert_eq!(input.matrix::<i8>(2, 2).unwrap(), [[1, 2], [3, 4]]);
        assert!(!input.at_end().unwrap());
        assert_eq!(input.grid(2, 2).unwrap(), [b"#.", b".#"]);
        assert!(input.at_end().unwrap());
    });
}

#[test]
fn integers_agree_with_the_standard_parser() {
    let mut tokens: Vec<String> =
        ["-", "+", "-0", "--1", "1-", "1.0", "0x1", "007", "1:", "/1"].map(String::from).into();
    for bits in 0..127 {
        let powers = [1i128 << bits, 10i128.pow(bits % 39)];
        for near in powers.into_iter().flat_map(|power| power - 1..=power + 1) {
            tokens.extend([near.to_string(), (-near).to_string()]);
        }
    }
    let gaps = [" ", "\n", "\r\n", " \r\n", "\n\n\n\t"];
    macro_rules! agree {
        ($($type:ty)*) => {$(for (token, gap) in tokens.iter().zip(gaps.iter().cycle()) {
            let line = gap.matches('\n').count() + 1;
            let next = format!("input line {line}: expected i32 in 0..1, found \"7\"");
            // The long tail puts the token in reach of the fast path.
            scan(format!("0{gap}{token} 7{:40}", ""), |input| {
                input.read::<u8>().unwrap();
                assert_eq!(input.read::<$type>().ok(), token.parse().ok(), "{token}");
                assert_eq!(message(input.read_in(0..1)), next);
            });
        })*};
    }
    agree!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
}

#[test]
fn errors_name_line_token_and_type() {
    scan("1\r\n\r\n300 5 \nx nan 12345\nabc 9", |input| {
        input.read::<u8>().unwrap();
        assert_eq!(message(input.read::<u8>()), "input line 3: expected u8, found \"300\"");
        assert_eq!(
            message(input.read_in(1..=4)),
            "input line 3: expected i32 in 1..=4, found \"5\""
        );
        assert_eq!(message(input.read::<u64>()), "input line 4: expected u64, found \"x\"");
        assert_eq!(message(input.read::<f64>()), "input line 4: expected f64, found \"nan\"");
        assert_eq!(
            message(input.row(2)),
            "input line 4: expected a row of 2 characters, found \"12345\""
        );
        assert!(input.row(4).is_err());
        assert_eq!(message(input.finish()), "input line 5: expected nothing more, found \"9\"");
        assert_eq!(
            message(input.vec::<i32>(usize::MAX)),
            "input line 5: expected i32, found the end of input"
        );
    });
}

#[test]
fn a_line_after_a_value_is_the_next_line() {
    scan("3 \r\n a b\r\n\r\n4 rest of it\nlast", |input| {
        input.read::<u8>().unwrap();
        assert_eq!(input.line().unwrap(), " a b");
        assert_eq!(input.line().unwrap(), "");
        input.read::<u8>().unwrap();
        assert_eq!(input.line().unwrap(), "rest of it");
        assert_eq!(input.line().unwrap(), "last");
        assert!(input.line().is_err());
    });
}

#[test]
fn skips_a_byte_order_mark_but_not_its_lookalikes() {
    scan("\u{feff}12", |input| assert_eq!(input.read::<u8>().unwrap(), 12));
    scan("\u{feff}", |input| assert!(input.at_end().unwrap()));
    scan("\u{fefc}a", |input| assert_eq!(input.line().unwrap(), "\u{fefc}a"));
    scan("Ａ", |input| assert_eq!(input.read::<char>().unwrap(), 'Ａ'));
}

#[test]
fn never_reads_past_the_value_asked_for() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would block");
        }
    }
    let dialogue = |text: &'static str| Scanner::new(BufReader::new(text.as_bytes().chain(Silent)));
    assert_eq!(dialogue("1 2\n").read::<(u8, u8)>().unwrap(), (1, 2));
    assert_eq!(dialogue("a b\n").line().unwrap(), "a b");
    assert_eq!(dialogue("<").read::<char>().unwrap(), '<');
}

#[test]
fn an_endless_number_is_refused() {
    let error = message(Scanner::new(BufReader::new(io::repeat(b'1'))).read::<u64>());
    assert!(error.ends_with("111...\""), "{error}");
}

#[test]
fn one_based_indices_count_from_zero_and_refuse_a_zero() {
    scan("1\n3 2\n1 4\n2 3\n0", |input| {
        assert_eq!(input.one_based().unwrap(), 0);
        assert_eq!(input.one_based_vec(2).unwrap(), [2, 1]);
        assert_eq!(input.one_based_pairs(2).unwrap(), [(0, 3), (1, 2)]);
        let refusal = "input line 5: expected an index from 1 up, found \"0\"";
        assert_eq!(message(input.one_based()), refusal);
    });
}
