//! Reads `{"size": …, "apples": […], "turns": […]}`.

use super::{Node, Pointer};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::reading::{Draft, Places, Reading};
use crate::input::token::Letter;
use crate::puzzle::Cell;

pub struct Fields<'a> {
    pointer: Pointer,
    size: Option<Node<'a>>,
    apples: Option<Node<'a>>,
    turns: Option<Node<'a>>,
}

#[expect(clippy::large_enum_variant, reason = "one at a time, on the stack")]
pub enum Opened<'a> {
    Puzzle(Fields<'a>),
    /// The value in `{"input": …}`.
    Wrapper(Node<'a>),
}

/// Opens a document's root, which is a puzzle or wraps one.
pub fn open(root: Node) -> Result<Opened, Diagnostic> {
    match root.fields(["size", "apples", "turns", "input"])? {
        [None, None, None, Some(input)] => Ok(Opened::Wrapper(input)),
        [size, apples, turns, None] => {
            Ok(Opened::Puzzle(Fields { pointer: root.pointer, size, apples, turns }))
        }
        [.., Some(input)] => Err(Code::BadValue
            .because("`input` holds a whole puzzle; remove it, or the keys beside it")
            .at(input.pointer.place())),
    }
}

/// Opens a value that is inside a wrapper already.
pub fn open_unwrapped(node: Node) -> Result<Fields, Diagnostic> {
    if !node.is_object() {
        return Err(node.mismatch("a puzzle, as an object or as a string of text"));
    }
    let [size, apples, turns] = node.fields(["size", "apples", "turns"])?;
    Ok(Fields { pointer: node.pointer, size, apples, turns })
}

impl Fields<'_> {
    pub fn read(&self) -> Result<Reading, Diagnostic> {
        let size = self.size.ok_or_else(|| missing(self.pointer, "size"))?;
        let mut draft = Draft::new(size.integer()?, Vec::new())
            .map_err(|fault| fault.at(size.pointer.place()))?;
        for apple in self.apples.map(Node::elements).transpose()?.into_iter().flatten() {
            let [row, col] = pair(apple, ["row", "col"])?;
            let cell = Cell { row: row.integer()?, col: col.integer()? };
            draft.add_apple(cell, || apple.pointer.place())?;
        }
        for turn in self.turns.map(Node::elements).transpose()?.into_iter().flatten() {
            let [second, direction] = pair(turn, ["second", "direction"])?;
            draft.add_turn(second.integer()?, letter(direction)?, || turn.pointer.place())?;
        }
        Ok(draft.finish(Places::Json(self.pointer)))
    }
}

/// The two values of `[a, b]`, or of an object with these two keys.
fn pair<'a>(node: Node<'a>, keys: [&'static str; 2]) -> Result<[Node<'a>; 2], Diagnostic> {
    let [first_key, second_key] = keys;
    if node.is_object() {
        let [first, second] = node.fields(keys)?;
        let first = first.ok_or_else(|| missing(node.pointer, first_key))?;
        return Ok([first, second.ok_or_else(|| missing(node.pointer, second_key))?]);
    }
    let not_a_pair = || node.mismatch(&format!("[{first_key}, {second_key}]"));
    let mut values = node.elements().map_err(|_| not_a_pair())?;
    match (values.next(), values.next(), values.next()) {
        (Some(first), Some(second), None) => Ok([first, second]),
        _ => Err(not_a_pair()),
    }
}

fn letter(node: Node) -> Result<Letter, Diagnostic> {
    (node.string().and_then(|text| Letter::parse(text.trim_ascii())))
        .ok_or_else(|| node.mismatch(r#""L" (left) or "D" (right)"#))
}

fn missing(object: Pointer, key: &'static str) -> Diagnostic {
    Code::BadValue
        .because(format!("`{key}` is missing or null; add it"))
        .at(object.key(key).place())
}
