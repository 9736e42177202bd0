use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::args::SuiteArgs;
use super::{CommandResult, SUCCESS, console};
use crate::game::Game;
use crate::suite::{COUNTS, Test};

/// Write the test suite as NAME.in and NAME.ans
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  snake-judge generate --out data/secret --suite hidden
  snake-judge generate --out test --answer-ext out --seed 7 --count 200")]
pub struct GenerateArgs {
    /// The folder to write to, which is created if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    suite: SuiteArgs,
    /// The extension of the answers' files
    #[arg(long, value_name = "EXT", default_value = "ans", value_parser = extension)]
    answer_ext: String,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: &GenerateArgs) -> CommandResult {
    let mut files = Vec::new();
    for Test { name, puzzle } in args.suite.generate(args.suite.choose_seed()?) {
        let path = |extension| args.out.join(format!("{name}.{extension}"));
        let answer = Game::play(&puzzle).ending.end_second;
        files.push((path("in"), puzzle.to_string()));
        files.push((path(&args.answer_ext), format!("{answer}\n")));
    }

    let mut existing =
        files.iter().filter(|(path, _)| !args.force && path.symlink_metadata().is_ok());
    if let Some((path, _)) = existing.next() {
        bail!("{} exists, so nothing was written; use --force", path.display());
    }
    fs::create_dir_all(&args.out).with_context(|| console::cannot_write(&args.out))?;
    for (path, content) in &files {
        fs::write(path, content).with_context(|| console::cannot_write(path))?;
    }
    warn_of_leftovers(&args.out, &files.iter().map(|(path, _)| path).collect())?;
    Ok(SUCCESS)
}

/// A judge that reads the folder would take an earlier suite's files for part of this one.
fn warn_of_leftovers(folder: &Path, written: &HashSet<&PathBuf>) -> anyhow::Result<()> {
    let mut leftovers = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| console::cannot_read(folder))? {
        let entry = entry.with_context(|| console::cannot_read(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_a_tests_file = is_numbered(&name) && entry.path().with_extension("in").exists();
        if is_a_tests_file && !written.contains(&entry.path()) {
            leftovers.push(entry.path());
        }
    }
    leftovers.sort();
    for path in leftovers {
        let warning = "left by an earlier suite, and may now hold a wrong answer; remove it";
        console::print_stderr(&format!("{}: warning: {warning}", path.display()));
    }
    Ok(())
}

/// Whether `name` starts as a test's does, with `0001-` to `1000-`.
fn is_numbered(name: &str) -> bool {
    let number = name.split_once('-').map_or("", |(number, _)| number);
    number.len() == 4 && number.parse().is_ok_and(|number| COUNTS.contains(&number))
}

fn extension(text: &str) -> Result<String, &'static str> {
    let text = text.strip_prefix('.').unwrap_or(text);
    if text.is_empty()
        || text.eq_ignore_ascii_case("in")
        || !text.chars().all(char::is_alphanumeric)
    {
        return Err("expected letters or digits other than `in`, such as `out`");
    }
    Ok(text.to_owned())
}
