//! A shared server, batches without a socket, and the binary as a command.

use std::convert::Infallible;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};
use snake_judge::server::Settings;
use snake_judge::{
    Attempt, Batch, Failure, JudgementBatch, Output, Puzzle, Source, SuiteKind, Trial, generate,
};
use tempfile::TempDir;

use crate::server::Server;
use crate::support::http::{Request, Response, post};
use crate::support::plain::Input;
use crate::support::process::BINARY;
use crate::support::programs::{Crash, Program};

pub static SHARED: LazyLock<Server> = LazyLock::new(|| Server::start(Settings::default()));

pub fn send(request: Request) -> Response {
    SHARED.send(request)
}

/// Posts `body`, and returns the JSON of a 200.
pub fn ask(target: &str, body: impl ToString) -> Value {
    let response = send(post(target, body.to_string()));
    assert_eq!(response.status, 200, "{response:?}");
    response.json()
}

/// Each element's `key`.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|element| element[key].clone()).collect()
}

/// A batch's case with what `program` does on `input`.
pub fn attempt(program: &Program, input: &Input) -> Value {
    match program.run(input) {
        Some(output) => json!({"input": input.to_string(), "output": output}),
        None => json!({"input": input.to_string(), "failure": "runtime_error"}),
    }
}

/// The inputs of the default suite.
pub static PUBLIC: LazyLock<Vec<Input>> = LazyLock::new(|| public_inputs(0));

pub fn public_inputs(seed: i64) -> Vec<Input> {
    generate(SuiteKind::Public, seed, 50)
        .map(|test| Input::parse(&test.puzzle.to_string()))
        .collect()
}

pub fn puzzle(input: &Input) -> Puzzle {
    Source::new(input.to_string().as_bytes()).read().unwrap().puzzle
}

/// What `/v1/judge/batch` would answer, without a socket.
pub fn judge_attempts(attempts: impl Iterator<Item = (Puzzle, Attempt)>) -> Value {
    judge_with_other_runs(attempts, &[])
}

pub fn judge_with_other_runs(
    attempts: impl Iterator<Item = (Puzzle, Attempt)>,
    others: &[&Trial],
) -> Value {
    let trials: Vec<_> = attempts.map(|(puzzle, attempt)| Trial::new(puzzle, attempt)).collect();
    let listed: Vec<_> = trials.iter().map(Some).collect();
    let Ok(batch) = Batch::judge(&listed, others, || Ok::<_, Infallible>(()));
    let cases = trials.into_iter().map(|trial| (String::new(), Ok((trial, Vec::new()))));
    let Ok(report) = JudgementBatch::new(cases.collect(), &batch, || Ok::<_, Infallible>(()));
    json!(report)
}

pub fn printed(output: impl ToString) -> Attempt {
    Attempt::Finished(Output::read(output.to_string().as_bytes()))
}

pub fn judge_program(program: &Program, inputs: &[Input]) -> Value {
    let attempt = |input| match program.try_run(input) {
        Ok(Some(number)) => printed(number),
        Ok(None) => printed(""),
        Err(Crash) => Attempt::Failed(Failure::RuntimeError, None),
    };
    judge_attempts(inputs.iter().map(|input| (puzzle(input), attempt(input))))
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A scratch folder in which the binary runs.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, content) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `line` is split at spaces.
    pub fn run(&self, line: &str, stdin: &str) -> Outcome {
        finish(&mut self.command(&line.split(' ').collect::<Vec<_>>()), stdin)
    }
}

pub fn finish(command: &mut Command, stdin: &str) -> Outcome {
    let mut child = command.spawn().unwrap();
    // The command may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    wait_for(child)
}

pub fn wait_for(child: std::process::Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
