//! What confinement adds to one run of a right C++ program.

mod timing;

use std::path::Path;
use std::time::Duration;

use snake_judge::{
    Language, Layout, Limits, Program, Sandboxes, Solution, SuiteKind, Toolchain, Verdict,
    generate, supervise,
};
use timing::{compare, race};

const SOURCE: &str = include_str!("../tests/graders/snake.cpp");

fn main() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let scratch = tempfile::tempdir()?;
    let judge = Path::new(env!("CARGO_BIN_EXE_snake-judge"));
    let sandboxes = Sandboxes::new(Some(judge), scratch.path(), scratch.path(), scratch.path())?;
    let build = runtime.block_on(supervise(async {
        let language = Language::of_file("snake.cpp").unwrap();
        Toolchain::find(language, &sandboxes).await?.build(&[Layout::of_text("cpp", SOURCE)]).await
    }))??;
    let as_in_grade = build.solution.as_ref().expect("it does not compile");

    let limits = Limits::of_wall_time(Duration::from_secs(2));
    let program = Program { path: as_in_grade.program.path.clone(), args: Vec::new(), limits };
    let as_in_test = Solution { program, sandbox: None };

    let tests: Vec<_> = generate(SuiteKind::Hidden, 0, 50).collect();
    let run_suite = |solution: &Solution| {
        for test in &tests {
            let run = runtime.block_on(solution.run(test.puzzle.clone())).unwrap();
            assert_eq!(run.trial.verdict(), Verdict::Accepted);
        }
    };
    let [confined, plain] = race([&mut || run_suite(as_in_grade), &mut || run_suite(&as_in_test)]);
    let runs = tests.len() as u32;
    compare("a run under `grade` / under `test`", confined / runs, plain / runs);
    Ok(())
}
