//! A test run as JUnit XML.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{RunCase, TestRun};
use crate::judge::Verdict;
use crate::quote::{escape, escaped_lines};

const NAME: &str = "snake-judge";

impl TestRun {
    pub fn junit(&self) -> Report {
        let mut suite = TestSuite::new(NAME);
        // GitLab shows only a failure's own text, so the first one carries the whole report.
        let mut whole_report = Some(self.to_string());
        suite.add_test_cases(
            self.batch.results.iter().map(|case| test_case(case, &mut whole_report)),
        );
        suite.set_time(suite.test_cases.iter().filter_map(|case| case.time).sum());
        suite.set_system_out(self.to_string());
        let mut report = Report::new(NAME);
        report.add_test_suite(suite);
        report
    }
}

fn test_case(case: &RunCase, whole_report: &mut Option<String>) -> TestCase {
    let RunCase { name, judgement, process, .. } = case;
    let mut status = TestCaseStatus::success();
    if judgement.verdict != Verdict::Accepted {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(judgement.verdict.to_string()).set_message(&judgement.message);
        let suspects = judgement
            .suspects
            .iter()
            .map(|suspect| format!("\nSuspect {}: {}", suspect.id, suspect.explanation));
        let details = match whole_report.take() {
            Some(report) => format!("\n\n{report}"),
            None => suspects.collect(),
        };
        status.set_description(judgement.message.clone() + &details);
    }
    let mut test_case = TestCase::new(escape(name), status);
    test_case.set_classname(NAME);
    test_case.set_time(Duration::from_secs_f64(process.seconds));
    if !process.stderr.is_empty() {
        test_case.set_system_err(escaped_lines(&process.stderr).collect::<Vec<_>>().join("\n"));
    }
    test_case
}
