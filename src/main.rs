//! The `patrol` command.

fn main() -> std::process::ExitCode {
    patrol_robot::cli::run(std::env::args_os()).into()
}
