//! The result of grading a submission.

pub use crate::grader::explain::feedback::NOT_GRADED;
use crate::grader::fault::Fault;
use crate::grader::submission::Tried;
use crate::judge::Verdict;

/// The reason in the note of such a row starts with these words.
pub const MACHINE_FAULT: &str = "a fault of the machine";
pub const FULL_SCORE: u8 = 100;

pub struct Grade {
    pub submission: String,
    pub outcome: Result<Marks, Fault>,
    pub remarks: Remarks,
}

/// What the teacher is told of one submission during a run.
pub struct Finished {
    pub submission: String,
    pub verdict: String,
    pub notes: Vec<String>,
    /// The submission has a score, from the judge or the teacher, and all of its feedback.
    pub is_complete: bool,
    /// The submission was not graded again.
    pub is_unchanged: bool,
}

/// What is said about a submission, whatever its outcome.
#[derive(Default)]
pub struct Remarks {
    /// The path of the source that counted, or empty if there is none.
    pub file: String,
    /// The notes that the teacher reads in the table.
    pub notes: Vec<String>,
    /// The text that the student reads.
    pub feedback: String,
    /// The teacher gets evidence for a program that is not accepted.
    pub evidence: Option<String>,
    /// Some of the feedback could not be made or written.
    pub lacks_feedback: bool,
}

impl Remarks {
    pub fn add_feedback_fault(&mut self, error: &anyhow::Error) {
        self.notes.push(format!("{error:#}"));
        self.lacks_feedback = true;
    }
}

impl Grade {
    pub fn marks(&self) -> Option<&Marks> {
        self.outcome.as_ref().ok()
    }

    pub fn is_machine_fault(&self) -> bool {
        matches!(self.outcome, Err(Fault::Machine(_)))
    }

    pub fn verdict(&self) -> String {
        self.marks().map_or_else(|| NOT_GRADED.to_owned(), |marks| marks.verdict.to_string())
    }

    /// `messages` are about the earlier row and files. A row is settled if the teacher has typed its score.
    pub fn finished(self, messages: Vec<String>, is_settled: bool) -> Finished {
        let (verdict, notes) = (self.verdict(), [self.notes(), messages].concat());
        let is_complete = (self.marks().is_some() || is_settled) && !self.remarks.lacks_feedback;
        Finished { submission: self.submission, verdict, notes, is_complete, is_unchanged: false }
    }

    /// If the submission is not graded, the last note is the reason.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.remarks.notes.clone();
        notes.extend(self.outcome.as_ref().err().map(reason));
        notes
    }
}

/// Why a submission is not graded, as the teacher and the student read it.
pub fn reason(fault: &Fault) -> String {
    match fault {
        Fault::Submission(error) => format!("{error:#}"),
        Fault::Machine(error) => format!("{MACHINE_FAULT}: {error:#}"),
    }
}

pub struct Marks {
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub right_last_number: usize,
    pub cause: String,
    /// The time and the memory are the most that one run used.
    pub cpu_seconds: Option<f64>,
    pub memory_bytes: Option<u64>,
}

impl Marks {
    /// The tests for which there is no run count as not passed.
    pub fn of(tried: &Tried, total: usize) -> Self {
        let runs = &tried.hidden;
        Self {
            verdict: tried.verdict(),
            passed: tried.passed(),
            total,
            right_last_number: runs.iter().filter(|run| run.trial.has_right_number()).count(),
            cause: String::new(),
            cpu_seconds: runs.iter().map(|run| run.process.cpu_seconds).reduce(f64::max),
            memory_bytes: runs.iter().map(|run| run.process.memory_bytes).max(),
        }
    }

    pub fn score(&self) -> u8 {
        if self.verdict == Verdict::Accepted { FULL_SCORE } else { 0 }
    }
}
