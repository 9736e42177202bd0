//! A reply of `/v1/tests`, which becomes a body for `/v1/judge/batch`.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::console;
use crate::diagnostic::Diagnostic;
use crate::grader::process::ProcessRecord;
use crate::grader::runner::Run;
use crate::input::{self, Source, UnknownKeys};
use crate::judge::Failure;
use crate::suite::Test;

/// A case that has been through a run before must keep nothing of that run.
const KEYS_OF_A_RUN: [&str; 3] = ["output", "exit_code", "failure"];

pub struct SuiteDocument {
    /// The reply is kept whole, since a later server may write keys that this version does not know.
    json: Value,
    pub tests: Vec<Test>,
}

impl SuiteDocument {
    pub fn from_stdin() -> Result<Self> {
        let bytes = console::read(Path::new(console::STDIN))?;
        Self::parse(&Source::new(&bytes)).context("standard input is no reply of /v1/tests")
    }

    fn parse(source: &Source) -> Result<Self> {
        let cases = input::batch_of_json(source, UnknownKeys::Skip)?.cases.into_iter();
        let tests = cases.map(|(name, case)| Ok(Test { name, puzzle: case?.read_input()?.puzzle }));
        let tests = tests.collect::<Result<_, Diagnostic>>()?;
        Ok(Self { json: serde_json::from_str(source.text())?, tests })
    }

    /// The cases for which there is no run are left out.
    pub fn with_runs(self, runs: &[Run]) -> Value {
        self.with_results(runs.iter().map(|run| (&*run.stdout, ending(&run.process))))
    }

    pub fn with_compile_error(self) -> Value {
        self.with_results(std::iter::repeat(("", ("failure", json!(Failure::CompileError)))))
    }

    /// Each result is an output, and the key and value that say how the run ended.
    fn with_results<'a>(
        mut self,
        results: impl Iterator<Item = (&'a str, (&'a str, Value))>,
    ) -> Value {
        let cases =
            self.json["cases"].as_array().into_iter().flatten().filter_map(Value::as_object);
        let with_result = cases.zip(results).map(|(case, (output, (key, ending)))| {
            let mut case = case.clone();
            case.retain(|key, _| !KEYS_OF_A_RUN.contains(&key.as_str()));
            case.extend([("output".to_owned(), json!(output)), (key.to_owned(), ending)]);
            case
        });
        self.json["cases"] = with_result.collect();
        self.json
    }
}

fn ending(process: &ProcessRecord) -> (&'static str, Value) {
    match (process.exit_code, process.exceeded) {
        (Some(code), None) => ("exit_code", json!(code)),
        _ => ("failure", json!(process.failure())),
    }
}
