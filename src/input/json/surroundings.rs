//! Explains a text that holds JSON, but does not start with it.

use serde::de::IgnoredAny;

use crate::diagnostic::{Code, Diagnostic, Place};
use crate::input::token::is_blank;
use crate::quote::quote;

pub const SHELL_QUOTING: &str = "check the shell's quoting, as cmd.exe keeps single quotes and drops \
                                 double ones, or give the JSON in a file";

/// `None` if the text holds no JSON.
pub fn misplaced(text: &str) -> Option<Diagnostic> {
    let fault = |remedy: &str, offset: usize| {
        let line = text[..offset].matches('\n').count() + 1;
        let detail = format!("JSON has to start with `{{`; {remedy}");
        Some(Code::BadJson.because(detail).at(Place::line(line)))
    };
    let content = text.trim_start_matches(is_blank);
    let content_start = text.len() - content.len();
    if content.strip_prefix('\'').is_some_and(super::is_json) {
        return fault(SHELL_QUOTING, content_start);
    }

    let json_start = object_start(text).or_else(|| is_array(content).then_some(content_start))?;
    let first_line = content.lines().next()?;
    let is_title =
        content_start + first_line.len() < json_start && !first_line.starts_with(['`', '[', '"']);
    if is_title {
        return fault(&format!("remove the line {} above it", quote(first_line)), content_start);
    }
    fault("remove the fence, comment, quotes or array around the object", json_start)
}

fn object_start(text: &str) -> Option<usize> {
    let opens_a_key = |after: &str| after.trim_start().starts_with(['"', '\'', '\\']);
    text.match_indices('{').map(|(start, _)| start).find(|start| opens_a_key(&text[start + 1..]))
}

fn is_array(text: &str) -> bool {
    text.starts_with('[')
        && serde_json::from_str::<IgnoredAny>(text.trim_end_matches(is_blank)).is_ok()
}
