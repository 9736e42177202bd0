//! Lists the submissions of a class.

mod items;
mod lms;
mod wrapping;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::grader::names;
use crate::grader::submission::SubmissionPath;
use crate::grader::submission::files::{self, FileEntry, FileSet, ZipEncoding};
use crate::quote::quote;
use items::ClassItem;
use lms::Student;

pub use lms::Lms;
pub use wrapping::UnclearFolder;

pub struct Submission {
    /// No two submissions of a class have the same name.
    pub name: String,
    pub(super) notes: Vec<String>,
    pub(super) content: FileSet,
    /// What the LMS itself has added, which is no part of the content.
    pub(super) receipts: Vec<FileEntry>,
}

pub struct Class {
    /// The real path of all that the students have handed in.
    pub path: PathBuf,
    pub submissions: Vec<Submission>,
    /// How the class was understood, for the teacher.
    pub messages: Vec<String>,
}

impl Class {
    /// Makes `path` the only submission.
    pub fn of_one(path: &Path, row_name: Option<&str>, zip_encoding: ZipEncoding) -> Result<Self> {
        let path = SubmissionPath::resolve(path)?;
        let name = row_name.map_or(path.name(), str::as_bytes).to_vec();
        let item = ClassItem {
            name,
            is_folder: false,
            is_in_zip: false,
            content: path.content(zip_encoding),
        };
        Ok(Self {
            path: path.real,
            submissions: vec![Submission::of_item(&item)],
            messages: Vec::new(),
        })
    }

    /// Lists the submissions in a folder or a zip, and leaves out any results folder.
    pub fn at(
        path: &Path,
        results_folder: &Path,
        lms: Option<Lms>,
        zip_encoding: ZipEncoding,
    ) -> Result<Self> {
        let results_folder = results_folder.canonicalize().ok();
        let real_path = path.canonicalize()?;
        let mut items = top_items(&real_path, results_folder.as_deref(), zip_encoding)?;
        let mut messages = Vec::new();
        if let [lone] = &items[..] {
            match wrapping::class_in(lone, results_folder.as_deref()) {
                Some(wrapped) if wrapped.is_unclear => return Err(wrapped.as_unclear(path).into()),
                Some(wrapped) => {
                    messages.push(format!("the class is in `{}`", wrapped.place()));
                    items = wrapped.items;
                }
                None if lone.is_folder => {
                    messages
                        .push(format!("{} is taken as one submission", quote(&lone.shown_name())));
                }
                None => {}
            }
        }
        items.retain(|item| item.name != wrapping::METADATA);
        ensure!(!items.is_empty(), "it holds no submission");

        let names: Vec<_> = items.iter().map(ClassItem::shown_name).collect();
        if let Some(likeliest) = Lms::likeliest(&names).filter(|&likeliest| Some(likeliest) != lms)
        {
            messages.push(format!(
                "these names look like an export; for one row for each student, use --lms {likeliest}"
            ));
        }
        if let Some(lms) = lms.filter(|lms| !names.iter().any(|name| lms.fits(name))) {
            messages.push(format!("--lms {lms} fits none of the names, so each name gets a row"));
        }
        let mut submissions = Vec::new();
        if let Some(lms) = lms {
            let of_student = |student| Submission::of_student(student, &items, lms);
            submissions.extend(lms.students(&names).into_iter().map(of_student));
        }
        let others =
            items.iter().filter(|item| !lms.is_some_and(|lms| lms.fits(&item.shown_name())));
        submissions.extend(others.map(Submission::of_item));
        submissions.sort_by(|a, b| natord::compare(&a.name, &b.name));
        number_twins(&mut submissions);
        Ok(Self { path: real_path, submissions, messages })
    }
}

fn top_items(
    path: &Path,
    results_folder: Option<&Path>,
    zip_encoding: ZipEncoding,
) -> Result<Vec<ClassItem>> {
    if path.is_dir() {
        return items::in_folder(path, results_folder, zip_encoding);
    }
    let is_zip = path.is_file() && names::extension(&path.to_string_lossy()) == "zip";
    ensure!(is_zip, "it is no folder or zip; for one submission, add --single");
    Ok(items::in_zip(files::in_zip(fs::File::open(path)?, zip_encoding)?, zip_encoding))
}

impl Submission {
    fn of_item(item: &ClassItem) -> Self {
        let notes = note_on_name(item).into_iter().collect();
        Self { name: item.shown_name(), notes, content: item.content.clone(), receipts: Vec::new() }
    }

    fn of_student(
        Student { name, files, mut notes }: Student,
        items: &[ClassItem],
        lms: Lms,
    ) -> Self {
        let zip_encoding = items[0].content.zip_encoding;
        let mut content = FileSet { folders: Vec::new(), entries: Vec::new(), zip_encoding };
        let mut receipts = Vec::new();
        for &(position, own_name) in &files {
            let ClassItem { is_folder, content: part, .. } = &items[position];
            if lms.is_receipt(&items[position].shown_name()) {
                receipts.extend_from_slice(&part.entries);
                continue;
            }
            content.folders.extend_from_slice(&part.folders);
            for mut entry in part.entries.iter().cloned() {
                if !is_folder && !own_name.is_empty() {
                    entry.path = vec![own_name.into()];
                }
                content.entries.push(entry);
            }
        }
        content.entries.retain(|entry| !names::is_from_the_system(&entry.path[0]));
        notes.extend(files.iter().find_map(|&(position, _)| note_on_name(&items[position])));
        Self { name, notes, content, receipts }
    }
}

fn note_on_name(item: &ClassItem) -> Option<String> {
    let advice = if item.is_in_zip { "; --zip-encoding, such as cp949, can read it" } else { "" };
    let is_utf8 = str::from_utf8(&item.name).is_ok();
    (!is_utf8).then(|| format!("its name is not UTF-8, so bytes are shown{advice}"))
}

/// Numbers the names that look the same, such as two that differ only in their encoding.
fn number_twins(submissions: &mut [Submission]) {
    let mut taken = HashSet::new();
    for submission in submissions {
        let (name, mut number) = (submission.name.clone(), 1);
        while !taken.insert(submission.name.clone()) {
            number += 1;
            submission.name = format!("{name} ({number})");
        }
    }
}
