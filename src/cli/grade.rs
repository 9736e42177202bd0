use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use encoding_rs::Encoding;

use super::args::up_to;
use super::programs::{prepare_sandboxes, run_programs, start_watchdog};
use super::{CommandResult, ERROR, NEGATIVE, SUCCESS, console};
use crate::grader::{
    Class, Finished, Grader, Lms, Mode, Results, UnclearFolder, check_apart, grade_all,
};
use crate::machine::cores;
use crate::quote::{quote, shell_word};

/// Grade a class's submissions, each in a sandbox and on hidden tests of its own
#[derive(clap::Args)]
#[command(after_help = "\
A submission is a file, a folder or a zip, with a program in C, C++, Java, Python or JavaScript.
The exit code is 0 if every submission has a score and its feedback, and 1 if not.

Examples:
  snake-judge grade submissions.zip --lms canvas --out grades
  snake-judge grade late/main.py --single --name kim --out grades")]
pub struct GradeArgs {
    /// A folder or a zip; each entry in it is one submission
    path: PathBuf,
    /// The folder for the seed, table.csv and the feedback; rows of other submissions are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The file that alone counts, in a submission that has it [default: the best of its programs]
    #[arg(long, value_name = "NAME")]
    main: Option<String>,
    /// The system that exported PATH; each student then gets one row, for the latest attempt
    #[arg(long, conflicts_with = "single", ignore_case = true)]
    lms: Option<Lms>,
    /// How to read the names that a zip has not marked as Unicode, such as cp949 or big5
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    zip_encoding: Option<&'static Encoding>,
    /// PATH itself is the one submission; its result stands until the student's code in the class changes
    #[arg(long)]
    single: bool,
    /// The row that --single writes [default: the name of PATH]
    #[arg(long, requires = "single", value_parser = row_name)]
    name: Option<String>,
    /// Grade the unchanged submissions too; a result from --single still stands
    #[arg(long)]
    regrade: bool,
    /// How many submissions at once; each may take 1 GiB while it is compiled [default: one a core]
    #[arg(long, value_name = "N", value_parser = up_to(1024))]
    jobs: Option<usize>,
    /// Run the submissions with your own rights, so that they could read the seed or change your files
    #[arg(long)]
    no_sandbox: bool,
}

pub fn run(args: &GradeArgs) -> CommandResult {
    let class =
        list_submissions(args).with_context(|| format!("{}: cannot grade it", args.path.display()));
    let Class { path, submissions, messages } = match class {
        Ok(class) => class,
        Err(error) => {
            let Some(folder) = error.downcast_ref() else { return Err(error) };
            print_both_readings(folder, args);
            return Ok(ERROR);
        }
    };
    messages.iter().for_each(|message| console::print_stderr(message));
    let mode = match args {
        GradeArgs { single: true, .. } => Mode::Single,
        GradeArgs { regrade: true, .. } => Mode::Regrade,
        _ => Mode::Changed,
    };
    let mut results = Results::open(&args.out, &submissions, mode)?;
    let row = &submissions[0].name;
    if args.name.is_some() && !results.has_row(row)? {
        console::print_stderr(&format!("the table has no row {}, so --name adds one", quote(row)));
    }
    results.updates.iter().for_each(|message| console::print_stderr(message));

    let (sandboxes, _scratch) = prepare_sandboxes(&path, Some(&args.out), args.no_sandbox)?;
    for warning in results.warnings()? {
        warn(&warning);
    }
    let _watchdog = start_watchdog()?;
    let grader = Grader::new(sandboxes, args.main.clone());
    let mut tally = Tally { total: submissions.len(), ..Tally::default() };
    let jobs = args.jobs.unwrap_or_else(cores);
    let grading = grade_all(&grader, submissions, jobs, &results, |finished| tally.add(finished));
    let exit_code = match run_programs(grading)? {
        Ok(result) => {
            result?.iter().for_each(|message| console::print_stderr(message));
            let older_tools = grader.older_tools().join("; ");
            if !older_tools.is_empty() {
                console::print_stderr(&format!(
                    "some tools are older than the manual's: {older_tools}"
                ));
            }
            if let Some(name) = grader.unmatched_main_name() {
                warn(&format!("--main {} names no program of any submission", quote(name)));
            }
            if tally.has_incomplete || results.lacks_feedback { NEGATIVE } else { SUCCESS }
        }
        Err(interrupted) => interrupted.exit_code,
    };
    console::print(format!(
        "{}\nThe table is {}\n",
        tally.summary(),
        results.table_path().display()
    ))?;
    Ok(exit_code)
}

fn list_submissions(args: &GradeArgs) -> anyhow::Result<Class> {
    // Once it is there, it can be told from the submissions. If it can't be made, `Results` says so.
    if args.path.is_dir() {
        let _ = fs::create_dir_all(&args.out);
    }
    let class = if args.single {
        Class::of_one(&args.path, args.name.as_deref(), args.zip_encoding)?
    } else {
        Class::at(&args.path, &args.out, args.lms, args.zip_encoding)?
    };
    check_apart(&args.out, &class)?;
    Ok(class)
}

fn print_both_readings(folder: &UnclearFolder, args: &GradeArgs) {
    let word = |path: &Path| shell_word(&path.to_string_lossy());
    let mut command = String::new();
    for (zip, into) in &folder.zips {
        command += &format!("unzip {} -d {} && ", word(zip), word(into));
    }
    command += &format!("snake-judge grade {} --out {}", word(&folder.path), word(&args.out));
    command.extend(args.main.iter().map(|name| format!(" --main {}", shell_word(name))));
    command
        .extend(args.zip_encoding.map(|encoding| format!(" --zip-encoding {}", encoding.name())));
    command.extend(args.no_sandbox.then_some(" --no-sandbox"));
    command.extend(args.regrade.then_some(" --regrade"));
    command.extend(args.jobs.map(|jobs| format!(" --jobs {jobs}")));
    // One student's project is no export, so only the class gets this flag.
    let lms = args.lms.map(|lms| format!(" --lms {lms}")).unwrap_or_default();

    console::print_stderr(&format!("error: {folder}"));
    console::print_stderr(&format!("for a class, run: {command}{lms}"));
    console::print_stderr(&format!("for one student, run: {command} --single"));
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    // `cp949` is Windows's name, which the Encoding Standard lacks.
    let label = if label.eq_ignore_ascii_case("cp949") { "windows-949" } else { label };
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    encoding.ok_or("expected an encoding, such as cp949, big5, gbk, shift_jis or windows-1252")
}

fn warn(warning: &str) {
    console::print_stderr(&format!("warning: {warning}"));
}

fn row_name(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() || text.contains('/') {
        return Err("expected a name without `/`, as in the table's first column");
    }
    Ok(text.to_owned())
}

#[derive(Default)]
struct Tally {
    total: usize,
    finished: usize,
    unchanged: usize,
    by_verdict: BTreeMap<String, usize>,
    has_incomplete: bool,
}

impl Tally {
    /// Counts a grade, and shows it as progress.
    fn add(
        &mut self,
        Finished { submission, verdict, notes, is_complete, is_unchanged }: Finished,
    ) {
        self.finished += 1;
        self.unchanged += usize::from(is_unchanged);
        self.has_incomplete |= !is_complete;

        let line = format!("[{}/{}] {submission}: {verdict}", self.finished, self.total);
        if !notes.is_empty() {
            console::print_stderr(&format!("{line} ({})", notes.join("; ")));
        } else if !is_unchanged {
            console::print_stderr(&line);
        }
        *self.by_verdict.entry(verdict).or_default() += 1;
    }

    fn summary(&self) -> String {
        let mut summary = format!("{} of {} finished", self.finished, self.total);
        summary
            .extend(self.by_verdict.iter().map(|(verdict, count)| format!(", {count} {verdict}")));
        if self.unchanged > 0 {
            summary += &format!("; {} unchanged and not graded again", self.unchanged);
        }
        summary
    }
}
