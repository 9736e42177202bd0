//! Builds a C or C++ candidate with the sources around it.
//!
//! Each source is compiled once. The candidate is then linked against an archive of the others, from which
//! the linker takes what it needs.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, anyhow};

use super::{Candidate, Doubt, Doubts, Project, SourceFile, Tree, distance};
use crate::toolchain::{Build, Language, Layout, Toolchains, messages};

pub const MAX_HELPERS: usize = 50;
const MAX_OBJECTS_MIB: u64 = 256;
/// Older compilers let two C files declare one global, and give a plain `inline` function a definition.
/// Either can break a newer program, so C is compiled in these ways only if it does not link as it is.
const C_DIALECTS: [&str; 3] = ["", "-fcommon", "-fcommon -fgnu89-inline"];
/// An object that runs code before `main` has a section of this name.
const INITIALISER_SECTION: &[u8] = b".init_array";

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
    /// The key is the source's path, the language's name and the dialect.
    compiled: HashMap<(&'a str, &'static str, &'static str), Rc<Object<'a>>>,
    bytes: u64,
}

/// A source that has been compiled by itself, or has failed to compile.
#[derive(Clone)]
struct Object<'a> {
    source: &'a SourceFile,
    build: Build,
    /// The archive and the linker's trace know it by this name of its file.
    name: String,
    /// The dialect that was asked for, which its helpers get too.
    dialect: &'static str,
    has_initialiser: bool,
}

impl<'a> Linker<'a, '_> {
    /// Each different program that can be linked, or else one failure.
    pub async fn build(&mut self, candidate: &'a Candidate) -> Result<Vec<Build>> {
        let has_c = self.project.sources.iter().any(|source| source.language == Language::c());
        let dialects = if has_c { &C_DIALECTS[..] } else { &C_DIALECTS[..1] };
        let mut builds = Vec::new();
        for dialect in dialects {
            for language in self.languages_for(candidate.language, candidate.language) {
                let main = self.compile(&candidate.source, language, dialect).await?;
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
        let (build, used) = self.link(main, &[], &plain).await?;
        if messages::reports_no_main(&build.compile.stderr) {
            return Ok(vec![build]);
        }

        // Nothing refers to a helper that only registers itself, so the linker would not take it.
        let mut unused: Vec<_> =
            plain.iter().filter(|helper| helper.has_initialiser).cloned().collect();
        unused.retain(|helper| !used.contains(&helper.source.path));
        unused.dedup_by_key(|helper| &helper.source.path);
        let mut builds = Vec::new();
        if !unused.is_empty() {
            let (with_all, _) = self.link(main, &unused, &plain).await?;
            builds.extend(Some(with_all).filter(Build::has_compiled));
        }
        if build.has_compiled() && used.is_empty() {
            builds.push(build);
            return Ok(builds);
        }
        if has_too_many {
            self.doubts.insert(Doubt::TooManyHelpers);
        }

        // Of two helpers that define one name, the linker takes the first. So both orders are tried.
        let mut helpers = self.compile_all(&sources, main).await?;
        let (mut first, used) = self.link(main, &[], &helpers).await?;
        helpers.reverse();
        let (second, used_instead) = self.link(main, &[], &helpers).await?;
        if used != used_instead {
            let helpers = used.symmetric_difference(&used_instead).cloned().collect();
            self.doubts.insert(Doubt::LinkerChoice { helpers });
        } else if first.has_compiled() {
            builds.push(first);
            return Ok(builds);
        }

        // A helper that does not compile is the likeliest reason for a missing name.
        let broken = plain.iter().find(|helper| !helper.build.has_compiled());
        if let Some(helper) = broken.filter(|_| !first.has_compiled()) {
            first.compile.stderr.insert_str(0, &helper.build.compile.stderr);
        }
        builds.extend([first, second]);
        Ok(builds)
    }

    async fn compile_all(
        &mut self,
        sources: &[&'a SourceFile],
        main: &Object<'a>,
    ) -> Result<Vec<Rc<Object<'a>>>> {
        let mut objects = Vec::new();
        for source in sources {
            for language in self.languages_for(source.language, main.build.language) {
                objects.push(self.compile(source, language, main.dialect).await?);
            }
        }
        Ok(objects)
    }

    async fn compile(
        &mut self,
        source: &'a SourceFile,
        language: &'static Language,
        dialect: &'static str,
    ) -> Result<Rc<Object<'a>>> {
        let key = (source.path.as_str(), language.name, dialect);
        if let Some(object) = self.objects.compiled.get(&key) {
            return Ok(Rc::clone(object));
        }
        let usual = self.objects.compiled.get(&(key.0, key.1, C_DIALECTS[0]));
        // A dialect changes neither C++ nor whether a source compiles.
        if let Some(usual) =
            usual.filter(|usual| language != Language::c() || !usual.build.has_compiled())
        {
            return Ok(Rc::new(Object { dialect, ..Object::clone(usual) }));
        }

        let mut layout = self.tree.layout(source);
        let flags = ["-c", "-x", &language.name.to_lowercase()].map(OsString::from);
        layout.arguments.splice(..0, flags);
        if language == Language::c() {
            layout.flags = dialect;
        }
        let mut build = self.toolchains.get(language).await?.build(&[layout]).await?;

        let name = format!("object-{}.o", self.objects.compiled.len());
        let has_initialiser = build.has_compiled() && self.keep(source, &mut build, &name)?;
        let object = Rc::new(Object { source, build, name, dialect, has_initialiser });
        self.objects.compiled.insert(key, Rc::clone(&object));
        Ok(object)
    }

    /// Moves a new object into the tree, and returns whether it has an initialiser. One that has no room
    /// counts as not compiled.
    fn keep(&mut self, source: &SourceFile, build: &mut Build, name: &str) -> Result<bool> {
        self.objects.bytes += build.output().metadata()?.len();
        if self.objects.bytes > MAX_OBJECTS_MIB << 20 {
            let path = &source.path;
            let error = anyhow!(
                "`{path}` is left out, as its sources compile to more than {MAX_OBJECTS_MIB} MiB"
            );
            self.doubts.insert(Doubt::unusable(&source.entry, &error));
            fs::remove_file(build.output())?;
            build.solution = None;
            return Ok(false);
        }
        let place = self.tree.folder.top().join(name);
        fs::rename(build.output(), &place)?;
        Ok(has_initialiser(&place)?)
    }

    /// Links all of `forced`, and what is needed of `helpers`. Also returns the paths of those that it took.
    async fn link(
        &self,
        main: &Object<'a>,
        forced: &[Rc<Object<'a>>],
        helpers: &[Rc<Object<'a>>],
    ) -> Result<(Build, BTreeSet<String>)> {
        let helpers = || helpers.iter().filter(|helper| helper.build.has_compiled());
        let has_cpp = helpers().any(|helper| helper.build.language == Language::cpp());
        let driver = if has_cpp { Language::cpp() } else { main.build.language };
        let toolchain = self.toolchains.get(driver).await?;
        let file = |name: &str| OsString::from(self.tree.folder.top().join(name));
        let with = |arguments| Layout { arguments, flags: "", ..main.build.layout.clone() };

        let objects = with(helpers().map(|helper| file(&helper.name)).collect());
        fs::rename(toolchain.archive(&objects).await?.output(), file("helpers.a"))?;
        // With `-t` twice, the linker prints the name of each object that it takes from an archive.
        let mut inputs = vec![file(&main.name)];
        inputs.extend(forced.iter().map(|helper| file(&helper.name)));
        inputs.extend([file("helpers.a"), "-Wl,-t,-t".into()]);
        let linked = toolchain.link(with(inputs)).await?;
        let used = helpers().filter(|helper| linked.printed.contains(&helper.name));
        let used: BTreeSet<_> = used.map(|helper| helper.source.path.clone()).collect();

        // The feedback shows the compile of the sources, and not the link.
        let Build { language, command, mut layout, .. } = main.build.clone();
        layout.own_paths.extend(used.iter().cloned());
        Ok((Build { language, command, layout, ..linked }, used))
    }
}

/// The names of an object's sections are near its end.
fn has_initialiser(object: &Path) -> io::Result<bool> {
    const SEARCHED_BYTES: u64 = 4 << 20;
    let (mut file, mut end) = (File::open(object)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SEARCHED_BYTES)))?;
    file.read_to_end(&mut end)?;
    Ok(end.windows(INITIALISER_SECTION.len()).any(|bytes| bytes == INITIALISER_SECTION))
}
