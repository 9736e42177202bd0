//! A scratch folder with a class in it, and a user who grades it.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use rustix::process::{Pid, geteuid};
use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::harness::{Folder, Outcome, finish, wait_for};
use crate::support::process::{BINARY, eventually};
use crate::support::text::Edit;

pub const RIGHT: &str = include_str!("../../../graders/snake.c");
pub const PYTHON: &str = include_str!("../../../graders/snake.py");
pub const CPP: &str = include_str!("../../../graders/snake.cpp");
pub const JAVA: &str = include_str!("../../../graders/Main.java");
pub const JAVASCRIPT: &str = include_str!("../../../graders/snake.js");
pub const CALLS_PLAY: &str = "int play(void);\nint main(void) { return play(); }";
pub const SEED: i64 = 987_654_321;
const NOBODY: u32 = 65_534;

const HEADERS: [&str; 19] = [
    "arpa/inet",
    "dirent",
    "errno",
    "fcntl",
    "pthread",
    "signal",
    "stdlib",
    "string",
    "sys/ioctl",
    "sys/mman",
    "sys/prctl",
    "sys/ptrace",
    "sys/resource",
    "sys/shm",
    "sys/stat",
    "sys/syscall",
    "sys/un",
    "sys/xattr",
    "unistd",
];

/// The right program, whose `main` starts with `prologue`.
pub fn right_after(prologue: &str) -> String {
    let includes: String = HEADERS.map(|header| format!("#include <{header}.h>\n")).concat();
    let program = RIGHT.edited("int main(void) {", &format!("int main(void) {{\n{prologue}\n"));
    format!("#define _GNU_SOURCE\n{includes}{program}")
}

pub fn off_by_one() -> String {
    RIGHT.edited(r#""%d\n", second"#, r#""%d\n", second - 1"#)
}

/// The right program as the function `play`.
pub fn play_in_c() -> String {
    RIGHT.edited("int main(void)", "int play(void)")
}

/// The same in Python. It prints nothing when it is run.
pub fn python_library() -> String {
    PYTHON.edited("print(end_second(", "def play():\n    print(end_second(")
}

pub fn submit_all(class: &Class, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, content)| class.submit(name, content));
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(entries, CompressionMethod::Deflated)
}

/// A zip that is not compressed, which is quicker for many files.
pub fn stored_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(entries, CompressionMethod::Stored)
}

fn zip_with(entries: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// For tests that have nothing to do with the user's rights.
pub fn as_this_user() -> Class {
    Class::new(None)
}

/// Runs `test` as this user and, if that is root, as `nobody` too.
pub fn as_each_user(test: impl Fn(&Class)) {
    test(&Class::new(None));
    if geteuid().is_root() {
        test(&Class::new(Some(NOBODY)));
    }
}

/// Fails the test with the real cause, where `grade` can't confine a program.
pub fn require_landlock() {
    static PROBE: LazyLock<Outcome> =
        LazyLock::new(|| Folder::with(&[("class/essay.pdf", "")]).run("grade class --out out", ""));
    assert!(
        !PROBE.stderr.contains("cannot confine"),
        "this test needs Linux with Landlock; leave it out with `cargo test -- --skip grading`\n{}",
        PROBE.stderr
    );
}

/// The folder of a `python3` with no packages. The user's own may be a version manager's script, and may
/// import its packages at each start, which takes several times as long as a game.
static BARE_PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    // Some test runners give each test a process of its own.
    let lock = File::create(folder.join("python.lock")).unwrap();
    lock.lock().unwrap();
    let environment = folder.join("python");
    if !environment.join("bin/python3").exists() {
        let mut make = Command::new("python3");
        make.args(["-m", "venv", "--without-pip", "--clear"]).arg(&environment);
        assert!(make.status().unwrap().success());
    }
    environment.join("bin")
});

pub type Row = BTreeMap<String, String>;

/// A scratch folder that holds `class`, `out` with a known seed, `tmp`, and a copy of the judge in `bin`.
pub struct Class {
    folder: TempDir,
    user: Option<u32>,
}

impl Class {
    fn new(user: Option<u32>) -> Self {
        require_landlock();
        let class = Self { folder: TempDir::new().unwrap(), user };
        for name in ["class", "tmp", "bin"] {
            fs::create_dir(class.path(name)).unwrap();
        }
        class.write("out/seed", SEED.to_string());
        class.copy_judge("bin/snake-judge");
        class
    }

    /// A file that this process has written could be busy when it is run, so `cp` writes it.
    pub fn copy_judge(&self, to: &str) {
        assert!(Command::new("cp").arg(BINARY).arg(self.path(to)).status().unwrap().success());
    }

    pub fn is_another_user(&self) -> bool {
        self.user.is_some()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_script(&self, name: &str, script: &str) {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    pub fn submit(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.write(Path::new("class").join(name), content);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `program` as the user, who is given every file here. `bin` comes first on its `PATH`.
    pub fn as_user(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let mut search_path =
            format!("{}:{}", BARE_PYTHON.display(), std::env::var("PATH").unwrap());
        if let Some(user) = self.user {
            let owner = format!("{user}:{user}");
            let chown = Command::new("chown").args(["-hR", &owner]).arg(self.path("")).status();
            assert!(chown.unwrap().success());
            command.uid(user).gid(user).env("HOME", self.path(""));
            search_path = "/usr/local/bin:/usr/bin:/bin".to_owned();
        }
        command.env("PATH", format!("{}:{search_path}", self.path("bin").display()));
        command.env("TMPDIR", self.path("tmp")).current_dir(self.path(""));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `args` are split at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.as_user(self.path("bin/snake-judge"));
        command.arg("grade").args(args.split(' '));
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        finish(&mut self.command(args), "")
    }

    #[track_caller]
    pub fn grade(&self, exit_code: i32) -> Outcome {
        self.finish(self.start(), exit_code)
    }

    pub fn start(&self) -> Child {
        self.command("class --out out").spawn().unwrap()
    }

    #[track_caller]
    pub fn finish(&self, judge: Child, exit_code: i32) -> Outcome {
        let outcome = wait_for(judge);
        assert_eq!(outcome.code, exit_code, "{outcome:#?}");
        assert!(self.names_in("tmp").is_empty(), "{:?}", self.names_in("tmp"));
        outcome
    }

    #[track_caller]
    pub fn edit_table(&self, old: &str, new: &str) {
        self.write("out/table.csv", self.read("out/table.csv").edited(old, new));
    }

    pub fn rows(&self) -> Vec<Row> {
        self.rows_of("out/table.csv")
    }

    pub fn rows_of(&self, name: &str) -> Vec<Row> {
        let table = csv::Reader::from_path(self.path(name));
        table.unwrap().deserialize().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn row(&self, submission: &str) -> Row {
        let row = self.rows().into_iter().find(|row| row["submission"] == submission);
        row.unwrap_or_else(|| panic!("no {submission} in {}", self.read("out/table.csv")))
    }

    /// Some of a row's cells, joined by commas.
    #[track_caller]
    pub fn cells(&self, submission: &str, columns: &str) -> String {
        let row = self.row(submission);
        columns.split(',').map(|column| row[column].as_str()).collect::<Vec<_>>().join(",")
    }

    pub fn column(&self, name: &str) -> Vec<String> {
        self.rows().into_iter().map(|row| row[name].clone()).collect()
    }

    pub fn feedback(&self, submission: &str) -> String {
        self.read(&format!("out/{submission}/feedback.txt"))
    }

    pub fn evidence(&self, submission: &str) -> String {
        self.read(&format!("out/.evidence/{submission}.txt"))
    }

    /// The seed of the tests that a failing submission got.
    pub fn seed_of(&self, submission: &str) -> i64 {
        let evidence = self.evidence(submission);
        evidence.lines().find_map(|line| line.strip_prefix("seed: ")).unwrap().parse().unwrap()
    }

    pub fn gradescope(&self, submission: &str) -> Value {
        serde_json::from_str(&self.read(&format!("out/{submission}/results.json"))).unwrap()
    }

    #[track_caller]
    pub fn assert_all_accepted(&self, count: usize) {
        for row in self.rows() {
            assert_eq!(
                row["verdict"],
                "accepted",
                "{row:?}\n{}",
                self.feedback(&row["submission"])
            );
        }
        assert_eq!(self.rows().len(), count);
    }

    #[track_caller]
    pub fn assert_not_graded(&self, submission: &str, reason: &str) {
        assert_eq!(self.cells(submission, "verdict,score,passed"), "not_graded,,");
        assert!(self.row(submission)["note"].contains(reason), "{:?}", self.row(submission));
        assert!(self.feedback(submission).contains(reason));
    }

    /// The processes whose working folder is here.
    pub fn processes(&self) -> Vec<Pid> {
        let is_here = |folder: &PathBuf| {
            fs::read_link(folder.join("cwd")).is_ok_and(|cwd| cwd.starts_with(self.path("tmp")))
        };
        let folders = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let id = |folder: PathBuf| Pid::from_raw(folder.file_name()?.to_str()?.parse().ok()?);
        folders.filter(is_here).filter_map(id).collect()
    }

    pub fn process_named(&self, name: &str) -> Option<Pid> {
        self.processes_named(name).pop()
    }

    pub fn processes_named(&self, name: &str) -> Vec<Pid> {
        let has_name = |pid: &Pid| {
            fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|comm| comm.trim() == name)
        };
        self.processes().into_iter().filter(has_name).collect()
    }

    /// C code that waits until there is a file `go`. Meanwhile its process is named `waiting`.
    pub fn wait_for_go(&self) -> String {
        let go = self.path("go");
        format!(r#"while (access({go:?}, F_OK)) prctl(PR_SET_NAME, "waiting"), usleep(5000);"#)
    }

    pub fn waiting_process(&self) -> Pid {
        eventually("a program waits", || self.process_named("waiting"))
    }

    pub fn real_path_of(&self, tool: &str) -> String {
        let script = format!("command -v {tool}");
        finish(self.as_user("sh").args(["-c", &script]), "").stdout.trim().to_owned()
    }

    /// With `as` in `bin`, `lib` beside it is one of the compiler's own folders.
    pub fn let_gcc_read_lib(&self) {
        let copy =
            Command::new("cp").arg(self.real_path_of("as")).arg(self.path("bin/as")).status();
        assert!(copy.unwrap().success());
        self.write("lib/header.h", "");
    }
}
