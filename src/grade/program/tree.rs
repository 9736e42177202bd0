//! A copy of a submission's files, in which the tools resolve names as they do on the student's machine.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::second_names::SecondNames;
use super::source::Text;
use super::tokens::tokens;
use super::{Candidate, Doubts, Project, Source, is_code, language_of, paths};
use crate::grade::files::{Entry, Kind, separate_faults};
use crate::grade::toolchain::{Layout, SourceFolder, Syntax};
use crate::sandbox::Sandboxes;

const MAX_INCLUDE_FOLDERS: usize = 50;

pub struct Tree {
    pub folder: Arc<SourceFolder>,
    copied: BTreeSet<String>,
    pub doubts: Doubts,
}

impl Tree {
    pub fn copy(files: &[Entry], folder: SourceFolder) -> Result<Self> {
        let (code, others): (Vec<_>, Vec<_>) =
            files.iter().filter(|file| file.kind == Kind::File).partition(|file| is_code(file));
        let mut second_names = SecondNames::among(files);
        let (mut copied, mut doubts, mut read_bytes) = (BTreeSet::new(), Doubts::default(), 0);
        let mut copy = |file: &Entry| -> Result<()> {
            let syntax = language_of(file).map_or(Syntax::C, |language| language.syntax);
            let (path, Text { content, .. }) =
                (file.shown_path(), Text::read(file, syntax, &mut read_bytes)?);
            // A file that is neither code nor text is a document, or something that was built.
            if is_code(file) || !content.contains(&0) {
                make(&folder.path_of(&path), |new| File::create_new(new)?.write_all(&content))
                    .with_context(|| format!("cannot copy `{path}`"))?;
                second_names.add_those_in(&path, &String::from_utf8_lossy(&content), syntax);
                copied.insert(path);
            }
            Ok(())
        };
        for file in code {
            doubts.check(copy(file))?;
        }
        for file in others {
            // A large picture or video casts no doubt on a grade.
            let _ = separate_faults(copy(file))?;
        }
        for (name, file) in second_names.found.iter().filter(|(_, file)| copied.contains(*file)) {
            let linked = make(&folder.path_of(name), |new| symlink(folder.path_of(file), new));
            // A real file may have that name already.
            let _ = separate_faults(linked)?;
        }
        Ok(Self { folder: Arc::new(folder), copied, doubts })
    }

    pub fn has(&self, source: &Source) -> bool {
        self.copied.contains(&source.path)
    }

    pub fn helpers_of<'a>(&self, project: &'a Project, main: &Source) -> Vec<&'a Source> {
        let others =
            project.sources.iter().map(Arc::as_ref).filter(|other| other.path != main.path);
        others
            .filter(|other| other.language.syntax == main.language.syntax && self.has(other))
            .collect()
    }

    /// The source in its place. A compiler also looks in the nearest folders, since an IDE may have added any.
    pub fn layout(&self, source: &Source) -> Layout {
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

    /// The other Java sources are put where javac seeks their classes. The first layouts have those of the
    /// candidate's own source folder, and the last has all.
    pub fn java_layouts(
        &self,
        project: &Project,
        candidate: &Candidate,
        sandboxes: &Sandboxes,
    ) -> Result<Vec<Layout>> {
        let main = &candidate.source;
        let mut helpers = self.helpers_of(project, main);
        helpers.sort_by_cached_key(|helper| {
            (paths::distance(&helper.path, &main.path), !helper.java.is_named_as(&helper.path))
        });
        let mut near = helpers.clone();
        near.retain(|helper| helper.java.root_of(&helper.path) == main.java.root_of(&main.path));

        // javac can't find a file's further classes by their names, so such a file has to be given to it.
        let layout = |sought: &[&Source], given: &[&Source]| -> Result<Layout> {
            let (folder, mut layout) =
                (SourceFolder::new(sandboxes)?, main.alone(&candidate.class)?);
            layout.arguments.extend(["-sourcepath".into(), folder.path_of("").into()]);
            for helper in sought {
                let place = folder.path_of(&helper.java.path_for_javac(&helper.path));
                let linked =
                    make(&place, |new| fs::hard_link(self.folder.path_of(&helper.path), new));
                let is_placed = separate_faults(linked)?.is_ok();
                if is_placed && given.iter().any(|file| file.path == helper.path) {
                    layout.arguments.push(place.into());
                }
            }
            Ok(Layout { folder: Some(Arc::new(folder)), ..layout })
        };
        let mut with_further_classes = near.clone();
        with_further_classes.retain(|helper| helper.java.classes.len() > 1);

        let mut layouts = vec![layout(&near, &[])?];
        // Any one broken file fails the compile, so those that the candidate uses are first given alone.
        let used = used_by(main, &with_further_classes)?;
        if !used.is_empty() {
            layouts.push(layout(&near, &used)?);
        }
        layouts.push(layout(&helpers, &with_further_classes)?);
        Ok(layouts)
    }
}

/// For each class that `main` mentions and does not declare, the first of the `helpers` that has it.
fn used_by<'a>(main: &Source, helpers: &[&'a Source]) -> Result<Vec<&'a Source>> {
    let text = String::from_utf8_lossy(&main.content()?).into_owned();
    let mut missing: HashSet<_> = tokens(&text).collect();
    let mut take_classes_of = |source: &Source| {
        source.java.classes.iter().filter(|class| missing.remove(class.as_str())).count()
    };
    take_classes_of(main);
    Ok(helpers.iter().copied().filter(|helper| take_classes_of(helper) > 0).collect())
}

fn make(path: &Path, create: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(create(path)?)
}
