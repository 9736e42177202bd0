//! Builds a C or C++ candidate with the sources around it.
//!
//! Each source is compiled once. The candidate is then linked against an archive of the others, from which
//! the linker takes what it needs.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::{Candidate, Doubts, Project, SourceFile, Tree, distance};
use crate::names;
use crate::toolchain::{Build, Language, Layout, Toolchains, messages};

const MAX_HELPERS: usize = 50;
const MAX_OBJECTS_MIB: u64 = 256;

pub struct Linker<'a, 'b> {
    pub project: &'a Project,
    pub toolchains: &'a Toolchains,
    pub tree: &'b Tree,
    pub objects: &'b mut Objects<'a>,
    pub doubts: &'b mut Doubts,
}

/// What has been compiled for all of a project's candidates.
#[derive(Default)]
pub struct Objects<'a> {
    /// The key is the source's path and the language's name.
    compiled: HashMap<(&'a str, &'static str), Rc<Object<'a>>>,
    bytes: u64,
}

/// A source that has been compiled by itself, or has failed to compile.
struct Object<'a> {
    source: &'a SourceFile,
    build: Build,
    /// The archive and the linker's trace know it by this name of its file.
    name: String,
}

impl<'a> Linker<'a, '_> {
    /// Each different program that can be linked, or else one failure.
    pub async fn build(&mut self, candidate: &'a Candidate) -> Result<Vec<Build>> {
        let mut builds = Vec::new();
        for language in self.languages_for(candidate.language, candidate.language) {
            let main = self.compile(&candidate.source, language).await?;
            if main.build.has_compiled() {
                builds.extend(self.link_with_helpers(&main).await?);
            } else {
                builds.push(main.build.clone());
            }
            if builds.iter().any(Build::has_compiled) {
                builds.retain(Build::has_compiled);
                return Ok(builds);
            }
        }
        builds.truncate(1);
        Ok(builds)
    }

    /// Among C++, a C source may be meant for either compiler.
    fn languages_for(&self, own: &'static Language, of_main: &Language) -> Vec<&'static Language> {
        let cpp = Language::cpp();
        let has_cpp = self.project.sources.iter().any(|source| source.language == cpp);
        if own == Language::c() && (has_cpp || of_main == cpp) { vec![own, cpp] } else { vec![own] }
    }

    async fn link_with_helpers(&mut self, main: &Object<'a>) -> Result<Vec<Build>> {
        let mut sources = self.tree.helpers_of(self.project, main.source);
        sources.sort_by_cached_key(|source| {
            (distance(&source.path, &main.source.path), source.has_main)
        });
        let has_too_many = sources.len() > MAX_HELPERS;
        sources.truncate(MAX_HELPERS);

        // The sources with a `main` are mostly other programs, so they are compiled only if a helper is needed.
        let plain: Vec<_> = sources.iter().copied().filter(|source| !source.has_main).collect();
        let plain = self.compile_all(&plain, main).await?;
        let (build, used) = self.link(main, &plain).await?;
        if build.has_compiled() && used.is_empty()
            || messages::reports_no_main(&build.compile.stderr)
        {
            return Ok(vec![build]);
        }
        if has_too_many {
            self.doubts.add(format!("the linker got only {MAX_HELPERS} of its other sources"));
        }

        // Of two helpers that define one name, the linker takes the first. So both orders are tried.
        let mut helpers = self.compile_all(&sources, main).await?;
        let (mut first, used) = self.link(main, &helpers).await?;
        helpers.reverse();
        let (second, used_instead) = self.link(main, &helpers).await?;
        if used != used_instead {
            let choices = names::list(used.symmetric_difference(&used_instead).cloned());
            self.doubts.add(format!("the linker had to choose among {choices}"));
        } else if first.has_compiled() {
            return Ok(vec![first]);
        }

        // A helper that does not compile is the likeliest reason for a missing name.
        let broken = plain.iter().find(|helper| !helper.build.has_compiled());
        if let Some(helper) = broken.filter(|_| !first.has_compiled()) {
            first.compile.stderr.insert_str(0, &helper.build.compile.stderr);
        }
        Ok(vec![first, second])
    }

    async fn compile_all(
        &mut self,
        sources: &[&'a SourceFile],
        main: &Object<'a>,
    ) -> Result<Vec<Rc<Object<'a>>>> {
        let mut objects = Vec::new();
        for source in sources {
            for language in self.languages_for(source.language, main.build.language) {
                objects.push(self.compile(source, language).await?);
            }
        }
        Ok(objects)
    }

    async fn compile(
        &mut self,
        source: &'a SourceFile,
        language: &'static Language,
    ) -> Result<Rc<Object<'a>>> {
        let key = (source.path.as_str(), language.name);
        if let Some(object) = self.objects.compiled.get(&key) {
            return Ok(Rc::clone(object));
        }
        let mut layout = self.tree.layout(source);
        let flags = ["-c", "-x", &language.name.to_lowercase()].map(OsString::from);
        layout.arguments.splice(..0, flags);
        let build = self.toolchains.get(language).await?.build(&[layout]).await?;

        let name = format!("object-{}.o", self.objects.compiled.len());
        if build.has_compiled() {
            self.objects.bytes += build.output().metadata()?.len();
            let has_room = self.objects.bytes <= MAX_OBJECTS_MIB << 20;
            ensure!(has_room, "its sources compile to more than {MAX_OBJECTS_MIB} MiB");
            fs::rename(build.output(), self.tree.folder.top().join(&name))?;
        }
        let object = Rc::new(Object { source, build, name });
        self.objects.compiled.insert(key, Rc::clone(&object));
        Ok(object)
    }

    /// Also returns the paths of the helpers that the linker took.
    async fn link(
        &self,
        main: &Object<'a>,
        helpers: &[Rc<Object<'a>>],
    ) -> Result<(Build, BTreeSet<String>)> {
        let helpers = || helpers.iter().filter(|helper| helper.build.has_compiled());
        let has_cpp = helpers().any(|helper| helper.build.language == Language::cpp());
        let driver = if has_cpp { Language::cpp() } else { main.build.language };
        let toolchain = self.toolchains.get(driver).await?;
        let file = |name: &str| OsString::from(self.tree.folder.top().join(name));
        let with = |arguments| Layout { arguments, ..main.build.layout.clone() };

        let objects = with(helpers().map(|helper| file(&helper.name)).collect());
        fs::rename(toolchain.archive(&objects).await?.output(), file("helpers.a"))?;
        // With `-t` twice, the linker prints the name of each object that it takes from an archive.
        let inputs = vec![file(&main.name), file("helpers.a"), "-Wl,-t,-t".into()];
        let linked = toolchain.link(with(inputs)).await?;
        let used = helpers().filter(|helper| linked.printed.contains(&helper.name));
        let used: BTreeSet<_> = used.map(|helper| helper.source.path.clone()).collect();

        // The feedback shows the compile of the sources, and not the link.
        let Build { language, command, mut layout, .. } = main.build.clone();
        layout.own_paths.extend(used.iter().cloned());
        Ok((Build { language, command, layout, ..linked }, used))
    }
}
