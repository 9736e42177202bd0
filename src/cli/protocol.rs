//! What `check` and `validate` share about other judges' ways of calling them.

use std::ffi::OsString;

use super::{NEGATIVE, SUCCESS};
use crate::judge::{Reason, Verdict};
use crate::report::Judgement;

/// testlib's exit code for a fault in the test. Kattis reads any code but its two the same way.
pub const JURY_FAULT: u8 = 3;
const TESTLIB_WRONG_FORMAT: u8 = 2;
pub const KATTIS_ACCEPT: u8 = 42;
pub const KATTIS_REJECT: u8 = 43;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    Testlib,
    Kattis,
}

/// testlib's four outcomes.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum CheckOutcome {
    Accepted,
    WrongAnswer,
    PresentationError,
    Fail,
}

impl CheckOutcome {
    pub fn of(judgement: &Judgement) -> Self {
        match (judgement.verdict, judgement.reason) {
            (Verdict::Accepted, _) => Self::Accepted,
            (_, Some(Reason::DifferentNumber)) => Self::WrongAnswer,
            _ => Self::PresentationError,
        }
    }

    pub fn opening(self) -> &'static str {
        match self {
            Self::Accepted => "ok",
            Self::WrongAnswer => "wrong answer",
            Self::PresentationError => "wrong output format",
            Self::Fail => "FAIL",
        }
    }

    pub fn exit_code(self, protocol: Protocol) -> u8 {
        match (protocol, self) {
            (_, Self::Fail) => JURY_FAULT,
            (Protocol::Testlib, Self::Accepted) => SUCCESS,
            (Protocol::Testlib, Self::WrongAnswer) => NEGATIVE,
            (Protocol::Testlib, Self::PresentationError) => TESTLIB_WRONG_FORMAT,
            (Protocol::Kattis, Self::Accepted) => KATTIS_ACCEPT,
            (Protocol::Kattis, _) => KATTIS_REJECT,
        }
    }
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
    let is_check = is_check(&args);
    if !is_check && args.get(1).is_none_or(|command| command != "validate") {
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
        } else if flag.eq_ignore_ascii_case("-appes") {
            // clap has no long flags with one dash.
            kept.extend((is_check && !is_kattis).then(|| "--appes".into()));
        } else if is_ours || !is_kattis {
            kept.push(arg);
        }
    }
    kept
}
