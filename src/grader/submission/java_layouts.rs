//! Lays out the sources around a Java candidate, in the ways that are tried.

use std::collections::HashSet;
use std::fs;
use std::sync::Arc;

use super::tokens::tokens;
use super::tree::make;
use super::{Candidate, Project, SourceFile, Tree, paths};
use crate::grader::fault::Fault;
use crate::grader::sandbox::Sandboxes;
use crate::grader::toolchain::{Layout, SourceFolder};

impl Tree {
    /// The other Java sources are put where javac seeks their classes. The first layouts have those of the
    /// candidate's own source folder, and the last has all.
    pub fn java_layouts(
        &self,
        project: &Project,
        candidate: &Candidate,
        sandboxes: &Sandboxes,
    ) -> Result<Vec<Layout>, Fault> {
        let main = &candidate.source;
        let mut helpers = self.helpers_of(project, main);
        helpers.sort_by_cached_key(|helper| {
            (paths::distance(&helper.path, &main.path), !helper.java.is_named_as(&helper.path))
        });
        let mut near = helpers.clone();
        near.retain(|helper| helper.java.root_of(&helper.path) == main.java.root_of(&main.path));

        // javac can't find a file's further classes by their names, so such a file has to be given to it.
        let layout = |sought: &[&SourceFile], given: &[&SourceFile]| -> Result<Layout, Fault> {
            let (folder, mut layout) =
                (SourceFolder::new(sandboxes)?, main.alone(&candidate.class)?);
            layout.arguments.extend(["-sourcepath".into(), folder.path_of("").into()]);
            for helper in sought {
                let place = folder.path_of(&helper.java.path_for_javac(&helper.path));
                let linked =
                    make(&place, |new| fs::hard_link(self.folder.path_of(&helper.path), new));
                if let Err(fault) = linked {
                    fault.tolerate()?;
                } else if given.iter().any(|file| file.path == helper.path) {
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
fn used_by<'a>(
    main: &SourceFile,
    helpers: &[&'a SourceFile],
) -> Result<Vec<&'a SourceFile>, Fault> {
    let text = String::from_utf8_lossy(&main.content()?).into_owned();
    let mut missing: HashSet<_> = tokens(&text).collect();
    let mut take_classes_of = |source: &SourceFile| {
        source.java.classes.iter().filter(|class| missing.remove(class.as_str())).count()
    };
    take_classes_of(main);
    Ok(helpers.iter().copied().filter(|helper| take_classes_of(helper) > 0).collect())
}
