//! Builds a project's candidates, alone or among the other files.

use tokio::task::spawn_blocking;

use super::dialects::OLD_INLINE;
use super::linker::{Linker, Objects};
use super::{Candidate, Doubts, Project, Tree};
use crate::grader::fault::Fault;
use crate::grader::toolchain::{Build, Language, Layout, SourceFolder, Syntax, Toolchains};

pub struct CandidateBuilder<'a> {
    project: &'a Project,
    toolchains: &'a Toolchains,
    /// The files are copied when they are first needed.
    tree: Option<Tree>,
    objects: Objects<'a>,
    /// Why a program among the other files may not have been built as its author builds it.
    pub doubts: Doubts,
}

impl<'a> CandidateBuilder<'a> {
    pub fn new(project: &'a Project, toolchains: &'a Toolchains) -> Self {
        Self {
            project,
            toolchains,
            tree: None,
            objects: Objects::default(),
            doubts: Doubts::default(),
        }
    }

    pub async fn alone(&self, candidate: &Candidate) -> Result<Build, Fault> {
        let toolchain = self.toolchains.get(candidate.language).await?;
        let mut layouts = vec![candidate.source.alone(&candidate.class)?];
        if candidate.language == Language::c() {
            layouts.push(Layout { flags: OLD_INLINE, ..layouts[0].clone() });
        }
        toolchain.build(&layouts).await
    }

    /// Each different program that can be built, or else one failure. With neither, a doubt says why.
    pub async fn among_files(&mut self, candidate: &'a Candidate) -> Result<Vec<Build>, Fault> {
        let Self { project, toolchains, tree, objects, doubts } = self;
        let tree = match tree {
            Some(tree) => tree,
            None => {
                let (files, folder) =
                    (project.files.clone(), SourceFolder::new(&toolchains.sandboxes)?);
                let (copy, of_copy) = spawn_blocking(move || Tree::copy(&files, folder))
                    .await
                    .map_err(Fault::machine)??;
                *doubts = of_copy;
                tree.insert(copy)
            }
        };
        let layouts = match candidate.language.syntax {
            Syntax::Java => tree.java_layouts(project, candidate, &toolchains.sandboxes)?,
            _ if !tree.has(&candidate.source) => return Ok(Vec::new()),
            Syntax::C => {
                return Linker { project, toolchains, tree, objects, doubts }
                    .build(candidate)
                    .await;
            }
            Syntax::Python | Syntax::JavaScript => vec![tree.layout(&candidate.source)],
        };
        Ok(vec![toolchains.get(candidate.language).await?.build(&layouts).await?])
    }

    /// One more program in C or C++, if `linked` has compiled and has left out a helper.
    pub async fn with_every_helper(
        &mut self,
        candidate: &'a Candidate,
        linked: &Build,
    ) -> Result<Option<Build>, Fault> {
        let Self { project, toolchains, tree: Some(tree), objects, doubts } = self else {
            return Ok(None);
        };
        if candidate.language.syntax != Syntax::C
            || !linked.has_compiled()
            || !tree.has(&candidate.source)
        {
            return Ok(None);
        }
        Linker { project, toolchains, tree, objects, doubts }
            .build_with_every_helper(candidate, linked)
            .await
    }
}
