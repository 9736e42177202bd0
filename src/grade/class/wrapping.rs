//! Finds a class that lies inside folders of its own.

use std::path::Path;

use super::items::Item;
use super::lms::Lms;
use crate::grade::files::Content;
use crate::grade::program;

/// Gradescope puts this beside the submissions.
pub const METADATA: &[u8] = b"submission_metadata.yml";
const MAX_DEPTH: usize = 10;

/// The path to the class within `lone` and the class's items, unless `lone` is one submission.
pub fn class_in(lone: &Item, results_folder: Option<&Path>) -> Option<(String, Vec<Item>)> {
    search(lone, results_folder, MAX_DEPTH)
}

fn search(lone: &Item, results_folder: Option<&Path>, depth: usize) -> Option<(String, Vec<Item>)> {
    let name = lone.shown_name();
    if depth == 0 || Lms::Moodle.fits(&name) {
        return None;
    }
    // An item that can't be read gets a row that says why.
    let items = lone.children(results_folder).ok()?;
    if is_an_export(&items) || holds_several_programs(lone, &items) {
        return Some((name, items));
    }
    let [only] = &items[..] else { return None };
    let (path, items) = search(only, results_folder, depth - 1)?;
    Some((format!("{name}/{path}"), items))
}

fn is_an_export(items: &[Item]) -> bool {
    let names: Vec<_> = items.iter().map(Item::shown_name).collect();
    let is_all_from = |lms: Lms| names.iter().all(|name| lms.fits(name));
    items.iter().any(|item| item.name == METADATA)
        || Lms::likeliest(&names).is_some_and(is_all_from)
}

/// Several sources in a lone zip are one student's, as they usually are in any other zip.
fn holds_several_programs(lone: &Item, items: &[Item]) -> bool {
    let has_source = |content: &Content| program::entries_of(content).is_ok();
    // A zip beside a source is not opened, so its program would vanish.
    let is_zipped_source = |item: &Item| {
        let zip_encoding = item.content.zip_encoding;
        let alone = |zip| Content { folders: Vec::new(), entries: vec![zip], zip_encoding };
        program::zips_of(&item.content).into_iter().any(|zip| has_source(&alone(zip)))
    };
    let is_one_program = || !lone.is_folder || program::find(&lone.content, None).is_ok();
    let with_source = items.iter().filter(|item| has_source(&item.content));
    with_source.take(2).count() == 2 && (!is_one_program() || items.iter().any(is_zipped_source))
}
