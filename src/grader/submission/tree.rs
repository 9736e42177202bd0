//! A copy of a submission's files, in which the tools resolve names as they do on the student's machine.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::Arc;

use super::doubts::{Doubt, Doubts};
use super::file_kinds::{is_built, is_document, language_of};
use super::files::{FileEntry, Kind};
use super::includes::names_included_by;
use super::second_names::SecondNames;
use super::source::Text;
use super::{Project, SourceFile, paths};
use crate::grader::fault::{Fault, require};
use crate::grader::toolchain::{Layout, SourceFolder, Syntax};

const MAX_INCLUDE_FOLDERS: usize = 50;

pub struct Tree {
    pub folder: Arc<SourceFolder>,
    copied: BTreeSet<String>,
}

impl Tree {
    /// Also returns the doubts about the files that a build could need, and that it lacks.
    pub fn copy(files: &[FileEntry], folder: SourceFolder) -> Result<(Self, Doubts), Fault> {
        let mut second_names = SecondNames::among(files);
        let (mut copied, mut included, mut read_bytes) = (BTreeSet::new(), HashSet::new(), 0);
        let mut copy = |file: &FileEntry| -> Result<(), Fault> {
            let syntax = language_of(file).map_or(Syntax::C, |language| language.syntax);
            let path = file.shown_path();
            let Text { content, .. } = Text::read(file, syntax, &mut read_bytes)?;
            require(is_built(file) || !content.contains(&0), || format!("`{path}` is not text"))?;
            make(&folder.path_of(&path), |new| File::create_new(new)?.write_all(&content))
                .map_err(|fault| fault.context(format!("cannot copy `{path}`")))?;
            let text = String::from_utf8_lossy(&content);
            second_names.add_those_in(&path, &text, syntax);
            included.extend(names_included_by(&text));
            copied.insert(path);
            Ok(())
        };

        // What a build is likeliest to need comes first, since the files have a limit together.
        let mut files: Vec<_> = files.iter().filter(|file| file.kind == Kind::File).collect();
        files.sort_by_cached_key(|file| (!is_built(file), is_document(file)));
        let mut failures = Vec::new();
        for file in files {
            if let Err(fault) = copy(file) {
                failures.push((file, fault.tolerate()?));
            }
        }
        let mut doubts = Doubts::default();
        for (file, reason) in failures {
            if is_built(file) || included.contains(&paths::loose_name(&file.name())) {
                doubts.insert(Doubt::unusable(file, reason));
            }
        }
        for (name, file) in second_names.found.iter().filter(|(_, file)| copied.contains(*file)) {
            let linked = make(&folder.path_of(name), |new| symlink(folder.path_of(file), new));
            // A real file may have that name already.
            if let Err(fault) = linked {
                fault.tolerate()?;
            }
        }
        Ok((Self { folder: Arc::new(folder), copied }, doubts))
    }

    pub fn has(&self, source: &SourceFile) -> bool {
        self.copied.contains(&source.path)
    }

    pub fn helpers_of<'a>(&self, project: &'a Project, main: &SourceFile) -> Vec<&'a SourceFile> {
        let others =
            project.sources.iter().map(Arc::as_ref).filter(|other| other.path != main.path);
        others
            .filter(|other| other.language.syntax == main.language.syntax && self.has(other))
            .collect()
    }

    /// The source in its place. A compiler also looks in the nearest folders, since an IDE may have added any.
    pub fn layout(&self, source: &SourceFile) -> Layout {
        let mut arguments = vec![self.folder.path_of(&source.path).into()];
        if source.language.syntax == Syntax::C {
            let folders: BTreeSet<_> =
                self.copied.iter().flat_map(|path| paths::ancestors(path)).collect();
            let mut folders = Vec::from_iter(folders);
            folders
                .sort_by_cached_key(|folder| paths::distance(&format!("{folder}/"), &source.path));
            for folder in folders.into_iter().take(MAX_INCLUDE_FOLDERS) {
                arguments.extend(["-idirafter".into(), self.folder.path_of(folder).into()]);
            }
        }
        let (own_paths, folder) = (vec![source.path.clone()], Some(Arc::clone(&self.folder)));
        Layout { arguments, own_paths, folder, ..Layout::default() }
    }
}

pub(super) fn make(
    path: &Path,
    create: impl FnOnce(&Path) -> std::io::Result<()>,
) -> Result<(), Fault> {
    let made = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| create(path));
    made.map_err(Fault::of_files)
}
