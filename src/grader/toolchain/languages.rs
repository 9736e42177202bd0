//! The languages, and how each is built and run.

use std::time::Duration;

use anyhow::{Result, bail};
use rustix::process::{Resource, getrlimit};

use super::tools::ToolSearch;
use crate::grader::names::extension;
use crate::grader::process::{Limits, STACK_BYTES};

/// Far more threads than Java or Node.js start by themselves.
const THREADS: u64 = 256;

/// `-m py_compile` could write its output elsewhere only by compiling the standard library there too.
pub(super) const PYTHON_CHECK: &str =
    "import py_compile, sys; sys.exit(not py_compile.compile(sys.argv[1], 'Main.pyc'))";

/// C and C++ share one syntax here, since they are built together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    C,
    Java,
    Python,
    JavaScript,
}

pub struct Language {
    pub name: &'static str,
    pub syntax: Syntax,
    pub extensions: &'static [&'static str],
    pub(super) search: ToolSearch,
    /// The version of the tool in the `grader` image.
    pub(super) image_version: &'static str,
    /// The commands are tried in order. In them, `{sources}` are the layout's arguments and `{script}`
    /// the full path of the first, `{folder}` is where they are compiled, and `{class}` is Java's main class.
    pub(super) compile: &'static [&'static str],
    /// These flags make a new compiler accept what an old one does. They change no program.
    pub(super) leniency: &'static str,
    pub(super) run: &'static str,
    /// The tool reads these paths outside the library folders. A final `*` stands for any rest of a name.
    pub(super) own_files: &'static [&'static str],
    cpu_seconds: u64,
    memory_mib: u64,
    /// The kernel's limit on memory. It also counts what is never used, such as an oversized array,
    /// or the stack of 256 MiB that each thread reserves. Java and Node.js start several threads.
    pub(super) reserved_gib: u64,
    /// A program that prints the first number of its input.
    pub(super) trivial_program: &'static str,
}

pub static LANGUAGES: [Language; 5] = [
    Language {
        name: "C",
        syntax: Syntax::C,
        extensions: &["c"],
        search: ToolSearch::Gcc("gcc"),
        compile: &[
            "gcc -std=gnu11 -O2 -DONLINE_JUDGE -DBOJ -o Main {sources} -lm",
            "gcc -std=gnu2x -include stdbool.h -O2 -DONLINE_JUDGE -DBOJ -o Main {sources} -lm",
        ],
        // clang needs each error named. For gcc, `-fpermissive` covers these and some others.
        leniency: "-Wno-error=implicit-function-declaration -Wno-error=implicit-int \
            -Wno-error=int-conversion -Wno-error=incompatible-pointer-types -fpermissive",
        run: "{folder}/Main",
        image_version: "14",
        own_files: &[],
        cpu_seconds: 1,
        memory_mib: 128,
        reserved_gib: 4,
        trivial_program: "#include <stdio.h>\n\
            int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n); }",
    },
    Language {
        name: "C++",
        syntax: Syntax::C,
        extensions: &["cc", "cpp", "cxx", "c++"],
        search: ToolSearch::Gcc("g++"),
        leniency: "",
        compile: &[
            "g++ -std=gnu++17 -O2 -DONLINE_JUDGE -DBOJ -o Main {sources} -lm",
            "g++ -std=gnu++20 -O2 -DONLINE_JUDGE -DBOJ -o Main {sources} -lm",
            "g++ -std=gnu++2b -O2 -DONLINE_JUDGE -DBOJ -o Main {sources} -lm",
            // Since C++17, a global `size` clashes with `std::size`.
            "g++ -std=gnu++14 -O2 -DONLINE_JUDGE -DBOJ -o Main {sources} -lm",
        ],
        run: "{folder}/Main",
        image_version: "14",
        own_files: &[],
        cpu_seconds: 1,
        memory_mib: 128,
        reserved_gib: 4,
        trivial_program: "#include <iostream>\n\
            int main() { int n; std::cin >> n; std::cout << n; }",
    },
    Language {
        name: "Java",
        syntax: Syntax::Java,
        extensions: &["java"],
        search: ToolSearch::Java,
        leniency: "",
        // Without `-Xms`, a large machine's first heap would pass the kernel's limit.
        compile: &[
            "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xms256m \
            -encoding UTF-8 -proc:none -d . {sources}",
        ],
        // The heap starts small, so that garbage is collected long before the memory limit.
        // The optimising compiler is off, since a run is too short to gain from it.
        run: "java -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xms32m -Xmx1g \
            -Xss256m -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1 -cp {folder} {class}",
        image_version: "25",
        own_files: &[
            "/etc/java*",
            "/etc/crypto-policies",
            "/usr/share/crypto-policies",
            "/usr/share/javazi*",
        ],
        cpu_seconds: 3,
        memory_mib: 512,
        reserved_gib: 8,
        trivial_program: "public class Main { public static void main(String[] args) { \
            System.out.println(new java.util.Scanner(System.in).nextInt()); } }",
    },
    Language {
        name: "Python",
        syntax: Syntax::Python,
        extensions: &["py"],
        search: ToolSearch::Python,
        leniency: "",
        compile: &["python3 -I -W ignore -c {python_check} {sources}"],
        run: "python3 -W ignore {script}",
        image_version: "3.13",
        own_files: &["/etc/python*"],
        cpu_seconds: 5,
        memory_mib: 512,
        reserved_gib: 4,
        trivial_program: "import collections\nprint(input())",
    },
    Language {
        name: "JavaScript",
        syntax: Syntax::JavaScript,
        extensions: &["js", "cjs", "mjs"],
        search: ToolSearch::Node,
        leniency: "",
        // Node.js does not start if it is refused the system's OpenSSL settings.
        compile: &["node --openssl-config=/dev/null --check {sources}"],
        run: "node --openssl-config=/dev/null --stack-size=65536 {script}",
        image_version: "20.19",
        own_files: &["/usr/share/nodejs"],
        cpu_seconds: 5,
        memory_mib: 512,
        reserved_gib: 8,
        trivial_program: "console.log(parseInt(require('fs').readFileSync('/dev/stdin')))",
    },
];

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Language {
    pub fn of_file(name: &str) -> Option<&'static Self> {
        let extension = extension(name);
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension.as_str()))
    }

    pub fn is_script(&self) -> bool {
        matches!(self.syntax, Syntax::Python | Syntax::JavaScript)
    }

    pub fn c() -> &'static Self {
        &LANGUAGES[0]
    }

    pub fn cpp() -> &'static Self {
        &LANGUAGES[1]
    }

    /// Fails if a limit that the judge has inherited, and can't raise, may be why a program fails.
    pub(super) fn check_inherited_limits(&self) -> Result<()> {
        for (resource, needed, name) in [
            (Resource::Stack, STACK_BYTES, "the stack (ulimit -s)"),
            (Resource::As, self.reserved_gib << 30, "address space (ulimit -v)"),
            (Resource::Data, self.reserved_gib << 30, "data (ulimit -d)"),
        ] {
            if let Some(limit) = getrlimit(resource).maximum.filter(|&limit| limit < needed) {
                let (limit, needed) = (limit >> 20, needed >> 20);
                bail!(
                    "the hard limit on {name} is {limit} MiB, and a program may need {needed} MiB"
                );
            }
        }
        Ok(())
    }

    pub(super) fn run_limits(&self) -> Limits {
        limits(self.cpu_seconds, self.memory_mib)
    }

    pub(super) fn compile_limits(&self) -> Limits {
        limits(15, 1024)
    }
}

fn limits(cpu_seconds: u64, memory_mib: u64) -> Limits {
    Limits {
        cpu_time: Some(Duration::from_secs(cpu_seconds)),
        memory_bytes: Some(memory_mib << 20),
        threads: Some(THREADS),
        // Only a program that waits should reach the limit on wall time, even on a busy machine.
        ..Limits::of_wall_time(Duration::from_secs(5 * cpu_seconds + 5))
    }
}
