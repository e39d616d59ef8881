//! The `patrol` command. It only reads arguments and prints: the work is [`patrol_io::Job`]'s.

mod args;
mod console;
mod questions;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use args::{Cli, Command};
use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use patrol_io::{Error, Result, contest, quote};

/// Runs a command line, whose first item is the program's name, and returns the exit code:
/// 0 for an answer, 1 for no route or a failed check, and 2 for bad input.
///
/// ```
/// assert_eq!(patrol_robot::cli::run(["patrol", "route", "examples/contest.txt", "--set", "3"]), 1);
/// ```
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let outcome = match (args.get(1).and_then(mistyped_command), Cli::try_parse_from(&args)) {
        (Some(error), _) => Err(error),
        (None, Ok(cli)) => dispatch(cli),
        (None, Err(usage)) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    match outcome {
        Ok(found) => u8::from(!found),
        Err(error) if error.is_broken_pipe() => 0,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            2
        }
    }
}

/// Does what the line asks, and tells whether it found what was sought.
fn dispatch(Cli { file, threads, command }: Cli) -> Result<bool> {
    let threads = threads.map_or(0, usize::from);
    match (command, file) {
        (Some(_), Some(file)) => {
            let found = quote(file.as_os_str().as_encoded_bytes());
            return Err(Error::expected("the command first", found));
        }
        (None, None) if io::stdin().is_terminal() => Cli::command().print_help()?,
        (None, file) => contest::answer(file.as_deref(), threads, &mut console::stdout()?)?,
        (Some(Command::Completions { shell }), _) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "patrol", &mut script);
            console::stdout()?.write_all(&script)?;
        }
        (Some(Command::Man { command }), _) => manual(command.as_deref())?,
        (Some(question), _) => return questions::answer(question, threads, &Console::new()),
    }
    Ok(true)
}

fn manual(name: Option<&str>) -> Result<()> {
    let mut all = Cli::command().disable_help_subcommand(true);
    all.build();
    let unknown = |name| Error::expected("the name of a command", quote(name));
    let page =
        name.map_or(Ok(&all), |name| all.find_subcommand(name).ok_or_else(|| unknown(name)))?;
    Ok(clap_mangen::Man::new(page.clone()).render(&mut console::stdout()?)?)
}

/// The error for a first word that is neither a command nor a file.
fn mistyped_command(word: &OsString) -> Option<Error> {
    let word = word.to_str()?;
    let known = Command::has_subcommand(word) || word == "help" || word.starts_with('-');
    if known || word.contains(['.', '/', '\\']) || Path::new(word).exists() {
        return None;
    }
    let commands = Command::augment_subcommands(clap::Command::new("patrol"));
    let error = commands.try_get_matches_from(["patrol", &word.to_lowercase()]).err();
    let hint =
        match error.as_ref().and_then(|e| e.get(clap::error::ContextKind::SuggestedSubcommand)) {
            Some(clap::error::ContextValue::Strings(near)) if !near.is_empty() => {
                format!("did you mean `patrol {}`?", near[near.len() - 1])
            }
            _ => "`patrol --help` lists the commands".into(),
        };
    Some(Error::new(format!("{} is neither a command nor a file", quote(word))).hint(hint))
}
