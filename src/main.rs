use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(snake_judge::run(std::env::args_os().collect()))
}
