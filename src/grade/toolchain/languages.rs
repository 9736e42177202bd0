//! The languages, and how each is built and run.

use std::time::Duration;

use super::tools::Search;
use crate::grade::names::extension;
use crate::process::Limits;

/// Far more than Java or Node.js start by themselves.
const THREADS: u64 = 256;

/// How a language's sources start a program, and refer to each other.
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
    pub(super) search: Search,
    /// Students' own machines have this version of the tool, or a later one.
    pub(super) oldest_version: &'static str,
    /// The commands are tried in order. In them, `{sources}` are the files to compile and `{main}`
    /// the first of those, `{folder}` is where they are compiled, and `{class}` is Java's main class.
    pub(super) compile: &'static [&'static str],
    pub(super) run: &'static str,
    /// What it reads outside the library folders. A `*` at the end stands for any rest of a name.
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
        search: Search::Gcc("gcc"),
        compile: &["gcc -std=gnu11 -O2 -DONLINE_JUDGE -DBOJ -idirafter src -o Main {sources} -lm"],
        run: "{folder}/Main",
        oldest_version: "10",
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
        search: Search::Gcc("g++"),
        compile: &[
            "g++ -std=gnu++17 -O2 -DONLINE_JUDGE -DBOJ -idirafter src -o Main {sources} -lm",
            "g++ -std=gnu++20 -O2 -DONLINE_JUDGE -DBOJ -idirafter src -o Main {sources} -lm",
        ],
        run: "{folder}/Main",
        oldest_version: "10",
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
        search: Search::Java,
        // Without `-Xms`, a large machine's first heap would pass the kernel's limit.
        compile: &[
            "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xms256m \
            -encoding UTF-8 -proc:none -d . {sources}",
        ],
        // The heap starts small, so that garbage is collected long before the memory limit.
        // A run is too short for the optimising compiler to pay.
        run: "java -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xms32m -Xmx1g \
            -Xss256m -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1 -cp {folder} {class}",
        oldest_version: "17",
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
        search: Search::Interpreter {
            name: "python3",
            print_path_and_version: &[
                "-I",
                "-c",
                "import sys; print(sys.executable); print(sys.version)",
            ],
        },
        compile: &["python3 -I -W ignore -m py_compile {sources}"],
        run: "python3 -W ignore {folder}/{main}",
        oldest_version: "3.10",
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
        search: Search::Interpreter {
            name: "node",
            print_path_and_version: &["--print", r"process.execPath + '\n' + process.version"],
        },
        // Node.js does not start if it is refused the system's OpenSSL settings.
        compile: &["node --openssl-config=/dev/null --check {main}"],
        run: "node --openssl-config=/dev/null --stack-size=65536 {folder}/{main}",
        oldest_version: "18",
        own_files: &["/usr/share/nodejs"],
        cpu_seconds: 5,
        memory_mib: 512,
        reserved_gib: 8,
        trivial_program: "console.log(parseInt(require('fs').readFileSync('/dev/stdin')))",
    },
];

impl Language {
    pub fn of_file(name: &str) -> Option<&'static Self> {
        let extension = extension(name);
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension.as_str()))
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
        // Only a program that waits should reach this, even on a busy machine.
        wall_time: Duration::from_secs(5 * cpu_seconds + 5),
        cpu_time: Some(Duration::from_secs(cpu_seconds)),
        memory_bytes: Some(memory_mib << 20),
        threads: Some(THREADS),
    }
}
