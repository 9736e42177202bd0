//! A grade as Gradescope's `results.json`.

use serde_json::{Value, json};

use crate::grader::marking::marks::FULL_SCORE;

pub fn results(score: Option<u8>, feedback: &str) -> serde_json::Result<Vec<u8>> {
    let mut results = json!({"tests": [{
        "name": "Snake",
        "status": if score == Some(FULL_SCORE) { "passed" } else { "failed" },
        "output": feedback,
        // Other formats would let a program's output become HTML.
        "output_format": "text",
    }]});
    // A submission that is not graded has no score, rather than a 0.
    if let Some(score) = score {
        results["score"] = score.into();
        results["tests"][0]["score"] = score.into();
        results["tests"][0]["max_score"] = FULL_SCORE.into();
    }
    serde_json::to_vec(&results)
}

/// The feedback in a file that is just as the judge wrote it for that score.
pub fn unedited_feedback(file: &[u8], score: Option<u8>) -> Option<String> {
    let parsed: Value = serde_json::from_slice(file).ok()?;
    let feedback = parsed["tests"][0]["output"].as_str()?;
    (results(score, feedback).ok()? == file).then(|| feedback.to_owned())
}
