//! Reads what surrounds puzzles: a case with its program's output, and a batch of cases.

use std::borrow::Cow;
use std::collections::HashSet;

use super::json::{self, Node, unknown_key};
use super::reading::MAX_LISTED;
use super::token::parse_integer;
use super::{Content, Reading, Source};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::quote::quote;

pub const MAX_CASES: usize = 1_000;
const MAX_NAME_BYTES: usize = 256;

const KEYS: [&str; 6] = ["name", "input", "output", "failure", "exit_code", "expected"];
/// `/v1/tests` emits it, and that reply is meant to be sent back as a batch.
const SUITE_KEY: &str = "catches";
/// `/v1/tests` writes all of these, and only the first two are read.
const BATCH_KEYS: [&str; 5] = ["cases", "count", "version", "suite", "seed"];

/// What a route does with a key beside `cases` that it does not know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownKeys {
    Skip,
    /// The key may report a failure, which must not end as `accepted`.
    Refuse,
}

/// One part of a multipart body.
pub struct Part {
    pub name: String,
    pub file_name: Option<String>,
    pub bytes: bytes::Bytes,
}

/// A puzzle and a program's output as a request gives them, in JSON or in multipart. Each field is
/// read only if a route asks for it.
#[derive(Default)]
pub struct Case<'a> {
    input: Option<Field<'a>>,
    pub output: Option<Field<'a>>,
    pub failure: Option<Field<'a>>,
    pub exit_code: Option<Field<'a>>,
    pub expected: Option<Field<'a>>,
    pub has_null_output: bool,
    /// The place of an `exit_code` that is null.
    pub null_exit_code: Option<Place>,
    /// The first few, each with its place.
    unknown_keys: Vec<(String, Place)>,
}

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Json(Node<'a>),
    Part(&'a [u8]),
}

impl<'a> Field<'a> {
    pub fn bytes(&self) -> Result<Cow<'a, [u8]>, Diagnostic> {
        match self {
            Self::Json(node) => node.string_or_digits(),
            Self::Part(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }

    /// `key` is its name, which the error about a part needs.
    pub fn integer(&self, key: &str) -> Result<i64, Diagnostic> {
        match self {
            Self::Json(node) => node.integer(),
            Self::Part(bytes) => parse_integer(bytes.trim_ascii()).ok_or_else(|| {
                let found = quote(&String::from_utf8_lossy(bytes));
                Code::BadValue.because(format!("`{key}` is {found}; use a whole number"))
            }),
        }
    }

    pub fn place(&self) -> Place {
        match self {
            Self::Json(node) => node.pointer.place(),
            Self::Part(_) => Place::default(),
        }
    }
}

impl<'a> Case<'a> {
    pub fn of_parts(parts: &'a [Part]) -> Result<Self, Diagnostic> {
        let field = |name: &str| {
            let mut named = parts.iter().filter(|part| part.name == name);
            match (named.next(), named.next()) {
                (part, None) => Ok(part.map(|part| Field::Part(&part.bytes))),
                _ => Err(Code::BadRequest.because(format!("two parts are `{name}`; keep one"))),
            }
        };
        let mut unknown_keys = Vec::new();
        for part in parts.iter().filter(|part| !KEYS.contains(&part.name.as_str())) {
            note_unknown_key(&mut unknown_keys, &part.name, Place::default);
        }
        Ok(Self {
            unknown_keys,
            has_null_output: false,
            null_exit_code: None,
            input: field("input")?,
            output: field("output")?,
            failure: field("failure")?,
            exit_code: field("exit_code")?,
            expected: field("expected")?,
        })
    }

    /// The case, and its `name` if it has one.
    fn of_node(node: Node<'a>) -> Result<(Self, Option<Node<'a>>), Diagnostic> {
        if !node.is_object() {
            return Err(node.mismatch(r#"a case, such as {"input": PUZZLE}"#));
        }
        let mut unknown_keys = Vec::new();
        let entries = node.entries(KEYS, |key| {
            note_unknown_key(&mut unknown_keys, key, || node.pointer.place_of_key(key));
            Ok(())
        })?;
        let [_, _, listed_output, _, listed_exit_code, _] = entries;
        let [name, fields @ ..] = entries.map(Node::unless_null);
        let [input, output, failure, exit_code, expected] =
            fields.map(|node| node.map(Field::Json));
        let has_null_output = listed_output.is_some() && output.is_none();
        let null_exit_code =
            listed_exit_code.filter(|_| exit_code.is_none()).map(|node| node.pointer.place());
        Ok((
            Self {
                input,
                output,
                failure,
                exit_code,
                expected,
                has_null_output,
                null_exit_code,
                unknown_keys,
            },
            name,
        ))
    }

    /// For a route that judges. A misspelt `failure` must not end as `accepted`.
    pub fn refuse_unknown_keys(&self) -> Result<(), Diagnostic> {
        match self.unknown_keys.first() {
            Some((key, place)) => Err(unknown_key(key, &KEYS).at(place.clone())),
            None => Ok(()),
        }
    }

    /// The puzzle, for a route that does not judge. Its warnings start with the keys that it skips.
    pub fn read_input_only(self) -> Result<Reading, Diagnostic> {
        let mut reading = self.read_input()?;
        let mut skipped = Vec::new();
        for (key, place) in self.unknown_keys {
            let detail = format!("skipped {}; a case has {}", quote(&key), KEYS.join(", "));
            skipped.push(Code::SkippedKey.because(detail).at(place));
        }
        let run =
            [("output", self.output), ("failure", self.failure), ("exit_code", self.exit_code)];
        for (key, field) in run {
            if let Some(field) = field {
                let detail = format!("skipped `{key}`; only /v1/judge and its batch read it");
                skipped.push(Code::SkippedKey.because(detail).at(field.place()));
            }
        }
        reading.warnings.splice(..0, skipped);
        reading.warnings.truncate(MAX_LISTED);
        Ok(reading)
    }

    pub fn require_input(&self) -> Result<Field<'a>, Diagnostic> {
        self.input
            .ok_or_else(|| Code::BadRequest.because("the case has no `input`; add the puzzle"))
    }

    pub fn read_input(&self) -> Result<Reading, Diagnostic> {
        match self.require_input()? {
            Field::Json(node) => Content::of_input(node, |content| content.read()),
            Field::Part(bytes) => Source::new(bytes).read(),
        }
    }
}

fn note_unknown_key(keys: &mut Vec<(String, Place)>, key: &str, place: impl FnOnce() -> Place) {
    if key != SUITE_KEY && keys.len() < MAX_LISTED {
        keys.push((key.to_owned(), place()));
    }
}

/// The case that is a whole JSON document.
pub fn case_of_json<'a>(source: &'a Source) -> Result<Case<'a>, Diagnostic> {
    let root = root(source, r#"{"input": PUZZLE, "output": "9"}, or those as multipart parts"#)?;
    Ok(Case::of_node(root)?.0)
}

/// A case's name, and what came of it.
pub type Named<T> = (String, Result<T, Diagnostic>);

pub struct CaseList<'a> {
    pub cases: Vec<Named<Case<'a>>>,
    count: Option<Node<'a>>,
}

impl CaseList<'_> {
    /// Why the cases are not the whole suite that `count` announces, if they are not.
    pub fn count_mismatch(&self) -> Result<Option<Diagnostic>, Diagnostic> {
        let Some(node) = self.count else { return Ok(None) };
        let (count, sent) = (node.integer()?, self.cases.len());
        let mut seen = HashSet::new();
        let detail = if count != sent as i64 {
            format!(
                "`count` is {count}, but the batch has {sent}; send every case, the failed ones too"
            )
        } else if let Some((name, _)) = self.cases.iter().find(|(name, _)| !seen.insert(name)) {
            format!("two cases are named {}; send each of the {count} once", quote(name))
        } else {
            return Ok(None);
        };
        Ok(Some(Code::CountMismatch.because(detail).at(node.pointer.place())))
    }
}

/// The cases of `{"cases": […]}`. A bad case does not spoil the others.
pub fn batch_of_json<'a>(
    source: &'a Source,
    unknown_keys: UnknownKeys,
) -> Result<CaseList<'a>, Diagnostic> {
    const FORM: &str = r#"{"cases": [{"input": PUZZLE, …}, …]}"#;
    let root = root(source, FORM)?;
    let [cases] = root.entries(["cases"], |_| Ok(()))?;
    let cases = Node::unless_null(cases)
        .ok_or_else(|| Code::BadRequest.because(format!("`cases` is missing; send {FORM}")))?;
    let count = match unknown_keys {
        UnknownKeys::Refuse => root.fields(BATCH_KEYS).map(|[_, count, ..]| count)?,
        UnknownKeys::Skip => None,
    };

    let mut batch = Vec::new();
    for (index, node) in cases.elements()?.enumerate() {
        if index == MAX_CASES {
            return Err(too_many(MAX_CASES).at(node.pointer.place()));
        }
        batch.push(match Case::of_node(node) {
            Ok((case, name)) => named(index, name.map(Field::Json), Ok(case)),
            Err(fault) => named(index, None, Err(fault)),
        });
    }
    Ok(CaseList { cases: non_empty(batch)?, count })
}

/// Each part, as a case that has only an input.
pub fn batch_of_files<'a>(parts: &'a [Part]) -> Result<Vec<Named<Case<'a>>>, Diagnostic> {
    let read_part = |(index, part): (usize, &'a Part)| {
        let name = part.file_name.as_ref().filter(|name| !name.is_empty());
        let input = Some(Field::Part(&part.bytes));
        let case = Case { input, ..Case::default() };
        named(index, name.map(|name| Field::Part(name.as_bytes())), Ok(case))
    };
    non_empty(parts.iter().enumerate().map(read_part).collect())
}

pub fn too_many(max: usize) -> Diagnostic {
    Code::OverLimit.because(format!("a batch holds at most {max} cases; split this one"))
}

fn root<'a>(source: &'a Source, form: &str) -> Result<Node<'a>, Diagnostic> {
    Node::root(&source.text)?.ok_or_else(|| {
        if let Some(mut fault) = json::misplaced(&source.text) {
            fault.detail += &format!("; send {form}");
            return fault;
        }
        let text = source.text.trim();
        let (code, found) = match text.chars().next() {
            None => (Code::EmptyInput, "nothing"),
            Some('[' | '`' | '/' | '"') => (Code::BadJson, "text that does not start with `{`"),
            Some(_) if text.contains("input=") => (Code::BadRequest, "a URL-encoded form"),
            Some(_) => (Code::BadRequest, "plain text"),
        };
        code.because(format!("expected a JSON object, found {found}; send {form}"))
    })
}

fn named<T>(index: usize, name: Option<Field>, case: Result<T, Diagnostic>) -> Named<T> {
    let position = || (index + 1).to_string();
    match name.map(read_name).transpose() {
        Ok(name) => (name.unwrap_or_else(position), case),
        Err(fault) => (position(), Err(fault)),
    }
}

fn read_name(name: Field) -> Result<String, Diagnostic> {
    let bytes = name.bytes()?;
    if bytes.len() > MAX_NAME_BYTES {
        let detail = format!("the name has {} bytes; the limit is {MAX_NAME_BYTES}", bytes.len());
        return Err(Code::OverLimit.because(detail).at(name.place()));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn non_empty<T>(batch: Vec<T>) -> Result<Vec<T>, Diagnostic> {
    if batch.is_empty() {
        return Err(Code::EmptyInput.because("the batch has no cases; send at least one"));
    }
    Ok(batch)
}
