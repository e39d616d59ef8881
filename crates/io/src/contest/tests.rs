use std::fmt::Write as _;
use std::io::{self, Read};
use std::sync::mpsc;

use fastrand::Rng;
use patrol_core::{Grid, Rule, route};

use super::answer_text;
use crate::decode_text;

const SETS: &str = "2\n2 4\n2\n0 1 1 1\n0 1 1 0\n1 3\n0\n0 1 0\n";

/// Gives at most a few bytes a read, so that tokens are cut everywhere.
struct Dribble<'a>(&'a [u8], Rng, usize);

impl Read for Dribble<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let most = into.len().min(self.1.usize(1..=self.2));
        self.0.read(&mut into[..most])
    }
}

/// The answers, and the first line of the error, which must not depend on how the bytes arrive.
fn run(bytes: &[u8]) -> (String, String) {
    let results = [(1, 1), (200, 2), (usize::MAX, 3)].map(|(most, threads)| {
        let (mut out, source) = (Vec::new(), Dribble(bytes, Rng::with_seed(1), most));
        let error = answer_text(decode_text(source), "f".as_ref(), threads, &mut out).err();
        let error =
            error.map_or(String::new(), |error| error.to_string().lines().next().unwrap().into());
        (String::from_utf8(out).unwrap(), error)
    });
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    results[0].clone()
}

#[test]
fn spellings_change_nothing() {
    let utf16: Vec<u8> =
        format!("\u{feff}{SETS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows: Vec<u8> =
        SETS.bytes().map(|byte| if byte == b' ' { 0xa0 } else { byte }).collect();
    let texts = [
        SETS.to_owned(),
        SETS.replace('\n', "\r\n"),
        SETS.replace('\n', "\n\n  "),
        SETS.replace('\n', " "),
        SETS.replace(' ', "\t"),
        SETS.replace(' ', "\u{a0}"),
        SETS.replace(' ', "\u{2003}"),
        SETS.trim_end().to_owned(),
        format!("\u{feff}{SETS}"),
        format!("{}\x1a", SETS.trim_end()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, windows]) {
        assert_eq!(run(&bytes), ("4\n-1\n".into(), String::new()), "{bytes:?}");
    }
    assert_eq!(run(b"0\n"), Default::default());
    assert_eq!(run(b"1 1 3 99999999999999999999999 0 1 0").0, "2\n");
}

#[test]
fn errors_follow_the_earlier_answers() {
    let cell = "expected 0 or 1 for cell 0,1 of data set 2 (1 rows, 3 columns), found";
    for (ending, answers, error) in [
        ("0 2 0", "4\n", format!("line 8, column 3: {cell} `2`")),
        ("0\u{a0}é 0", "4\n", format!("line 8, column 3: {cell} `é`")),
        ("0 10", "4\n", format!("line 8, column 3: {cell} `10`")),
        ("0", "4\n", format!("line 8, column 2: {cell} the end of the file")),
        (
            "0 0 0\n\n 1",
            "4\n2\n",
            "line 10, column 2: expected the end of the file after 2 data sets, found `1`".into(),
        ),
    ] {
        let text = SETS.replace("0 1 0\n", ending);
        assert_eq!(run(text.as_bytes()), (answers.into(), format!("f, {error}")));
    }
    for (text, cause) in [
        ("", "expected the number of data sets"),
        ("1\n0 5\n", "number of rows"),
        ("1\n2 2\n-1\n", "expected k"),
        ("1\n40000 40000\n3\n0 1", "cell 0,2 of data set 1"),
        ("1\n50000 50000\n", "over the limit"),
        (&format!("1 1 1 0 {}", "0".repeat(300_000)), "line 1, column 9"),
    ] {
        let (answers, error) = run(text.as_bytes());
        assert!(answers.is_empty() && error.contains(cause), "{error}");
    }
}

#[test]
fn many_sets_of_all_sizes_come_out_in_order() {
    let (mut rng, count) = (Rng::with_seed(2), 1500);
    let (mut text, mut expected) = (format!("{count}\n"), String::new());
    for set in 0..count {
        let side = if set % 500 == 7 { 600 } else { 35 };
        let (rows, cols, k) = (rng.usize(1..side), rng.usize(1..side), rng.u8(..4));
        let codes: Vec<u8> = (0..rows * cols).map(|_| u8::from(rng.f64() < 0.7)).collect();
        write!(text, "{rows} {cols}\n{k}\n").unwrap();
        codes
            .iter()
            .for_each(|code| write!(text, "{code}{}", [" ", " ", "\r\n"][rng.usize(..3)]).unwrap());
        let grid = Grid::from_codes(rows, cols, &codes).unwrap();
        let route = route(&grid, Rule::new(k).unwrap(), (0, 0), grid.last()).unwrap();
        writeln!(expected, "{}", route.map_or(-1.0, |route| route.length)).unwrap();
    }
    assert_eq!(run(text.as_bytes()), (expected, String::new()));
}

#[test]
fn mangled_files_get_answers_or_a_located_error() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let mut bytes = SETS.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            bytes[at] = if rng.bool() { rng.u8(..0xfe) } else { b"019 \n"[rng.usize(..5)] };
        }
        let (answers, error) = run(&bytes);
        assert!(
            error.starts_with("f, line ") || error.is_empty() && !answers.is_empty(),
            "{error}"
        );
    }
}

#[test]
fn an_answer_does_not_wait_for_the_next_set() {
    let ((input, mut feed), (mut answers, mut out)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let (done, result) = mpsc::channel();
    std::thread::spawn(move || done.send(answer_text(input, "f".as_ref(), 2, &mut out).is_ok()));
    io::Write::write_all(&mut feed, b"6\n").unwrap();
    for _ in 0..6 {
        let mut line = [0; 2];
        io::Write::write_all(&mut feed, b"1 2 0 0 0\n").unwrap();
        answers.read_exact(&mut line).unwrap();
        assert_eq!(&line, b"1\n");
    }
    drop(feed);
    assert_eq!(result.recv(), Ok(true));
}
