//! The `patrol` command, end to end.
#![cfg(feature = "cli")]

mod files;
mod questions;
mod real_maps;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A folder with the examples, the contest's second data set as `map.txt`, and a free `row.txt`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("examples")).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join("examples")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path("examples").join(file.file_name())).unwrap();
        }
        folder.write("map.txt", "011000\n001011\n011110\n011100\n");
        folder.write("row.txt", "0 0 1 0 2 0\n");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_patrol"));
        command.args(line.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    /// Standard output and standard error of a line that must end with `code`.
    #[track_caller]
    fn run(&self, code: i32, line: &str) -> [String; 2] {
        let done = self.command(line).output().unwrap();
        let texts = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(done.status.code(), Some(code), "{line}: {texts:?}");
        texts
    }

    #[track_caller]
    fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.run(code, &format!("{line} --json"))[0]).unwrap()
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &str) {
        let [out, error] = self.run(2, line);
        assert!(out.is_empty() && error.contains(words), "{line}: {out}{error}");
    }
}

/// This changes the process's folder, so no other test uses a relative path.
#[test]
fn the_console_examples_in_the_docs_are_true() {
    let folder = Folder::new();
    fs::create_dir(folder.path("docs")).unwrap();
    std::env::set_current_dir(&folder.0).unwrap();
    trycmd::TestCases::new()
        .register_bin("patrol", Path::new(env!("CARGO_BIN_EXE_patrol")))
        .case(format!("{ROOT}/README*.md"))
        .case(format!("{ROOT}/docs/*.md"))
        .run();
    std::env::set_current_dir(ROOT).unwrap();
}
