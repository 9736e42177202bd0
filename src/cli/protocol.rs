//! What `check` and `validate` share about other judges' ways of calling them.

use std::ffi::OsString;

/// testlib's exit code for a fault in the test. Kattis reads any code but its two the same way.
pub const JURY_FAULT: u8 = 3;
pub const KATTIS_ACCEPT: u8 = 42;
pub const KATTIS_REJECT: u8 = 43;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    Testlib,
    Kattis,
}

/// The flags that Polygon and testlib add, each with a value.
const TESTLIB_FLAGS: [&str; 6] = [
    "--testset",
    "--group",
    "--testOverviewLogFileName",
    "--testMarkupFileName",
    "--testCase",
    "--testCaseFileName",
];

pub fn is_check(args: &[OsString]) -> bool {
    args.get(1).is_some_and(|command| command == "check")
}

/// Drops the flags that those judges add and that mean nothing here. A Kattis package may add any.
pub fn without_foreign_flags(args: Vec<OsString>) -> Vec<OsString> {
    if !is_check(&args) && args.get(1).is_none_or(|command| command != "validate") {
        return args;
    }
    let is_kattis = args.windows(2).any(|pair| pair == ["--protocol", "kattis"])
        || args.iter().any(|arg| arg == "--protocol=kattis");
    let (mut kept, mut args) = (Vec::new(), args.into_iter());
    while let Some(arg) = args.next() {
        let text = arg.to_string_lossy();
        let flag = text.split('=').next().unwrap_or_default();
        let is_ours = !flag.starts_with('-') || ["-", "--protocol", "--help", "-h"].contains(&flag);
        if TESTLIB_FLAGS.contains(&flag) {
            if flag == text {
                args.next();
            }
        } else if is_ours || !(is_kattis || flag.eq_ignore_ascii_case("-appes")) {
            kept.push(arg);
        }
    }
    kept
}
