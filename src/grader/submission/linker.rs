//! Builds a C or C++ candidate with the sources around it.
//!
//! Each source is compiled once. The candidate is then linked against an archive of the others, from which
//! the linker takes what it needs.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::rc::Rc;

use super::dialects::{AS_IT_IS, COMMON_GLOBALS, OLD_INLINE};
use super::{Candidate, Doubt, Doubts, Project, SourceFile, Tree, distance};
use crate::grader::fault::Fault;
use crate::grader::toolchain::{Build, Language, Layout, Toolchains, messages};

pub const MAX_HELPERS: usize = 50;
const MAX_OBJECTS_MIB: u64 = 256;
const C_DIALECTS: [&str; 3] = [AS_IT_IS, COMMON_GLOBALS, OLD_INLINE];

/// Which helpers the linker takes.
#[derive(Clone, Copy)]
enum Take {
    Needed,
    All,
}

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
}

impl<'a> Linker<'a, '_> {
    /// Each different program that can be linked, or else one failure.
    pub async fn build(&mut self, candidate: &'a Candidate) -> Result<Vec<Build>, Fault> {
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

    /// Links every helper, as `gcc *.c` does. The linker leaves out one that only gives a global its value,
    /// or only registers itself. Returns `None` if that makes no other program than `linked`.
    pub async fn build_with_every_helper(
        &mut self,
        candidate: &'a Candidate,
        linked: &Build,
    ) -> Result<Option<Build>, Fault> {
        let is_linked = |source: &SourceFile| linked.layout.own_paths.contains(&source.path);
        let mut sources = self.nearest_first(&candidate.source);
        sources.truncate(MAX_HELPERS);
        sources.retain(|source| !source.has_main || is_linked(source));
        if sources.iter().all(|source| is_linked(source)) {
            return Ok(None);
        }
        // Of two helpers that define one name, the first counts.
        sources.sort_by_key(|source| !is_linked(source));

        // Otherwise `int start;` would be a definition, and hide the `int start = 1;` of another file.
        let dialect = if linked.layout.flags == OLD_INLINE { OLD_INLINE } else { COMMON_GLOBALS };
        let main = self.compile(&candidate.source, linked.language, dialect).await?;
        let mut helpers = self.compile_all(&sources, &main).await?;
        helpers.retain(|helper| helper.build.has_compiled());
        helpers.dedup_by_key(|helper| &helper.source.path);
        if !main.build.has_compiled() || helpers.iter().all(|helper| is_linked(helper.source)) {
            return Ok(None);
        }
        Ok(Some(self.link(&main, &helpers, Take::All).await?.0))
    }

    fn nearest_first(&self, main: &SourceFile) -> Vec<&'a SourceFile> {
        let mut sources = self.tree.helpers_of(self.project, main);
        sources.sort_by_cached_key(|source| (distance(&source.path, &main.path), source.has_main));
        sources
    }

    /// Among C++, a C source may be meant for either compiler.
    fn languages_for(&self, own: &'static Language, of_main: &Language) -> Vec<&'static Language> {
        let cpp = Language::cpp();
        let has_cpp = self.project.sources.iter().any(|source| source.language == cpp);
        if own == Language::c() && (has_cpp || of_main == cpp) { vec![own, cpp] } else { vec![own] }
    }

    async fn link_with_helpers(&mut self, main: &Object<'a>) -> Result<Vec<Build>, Fault> {
        let mut sources = self.nearest_first(main.source);
        let has_too_many = sources.len() > MAX_HELPERS;
        sources.truncate(MAX_HELPERS);

        // The sources with a `main` are mostly other programs, so they are compiled only if a helper is needed.
        let plain: Vec<_> = sources.iter().copied().filter(|source| !source.has_main).collect();
        let plain = self.compile_all(&plain, main).await?;
        let (build, used) = self.link(main, &plain, Take::Needed).await?;
        let needs_no_helper = build.has_compiled() && used.is_empty();
        if needs_no_helper || messages::reports_no_main(&build.compile.stderr) {
            return Ok(vec![build]);
        }
        if has_too_many {
            self.doubts.insert(Doubt::TooManyHelpers);
        }

        // Of two helpers that define one name, the linker takes the first. So both orders are tried.
        let mut helpers = self.compile_all(&sources, main).await?;
        let (mut first, used) = self.link(main, &helpers, Take::Needed).await?;
        helpers.reverse();
        let (second, used_instead) = self.link(main, &helpers, Take::Needed).await?;
        if used != used_instead {
            let helpers = used.symmetric_difference(&used_instead).cloned().collect();
            self.doubts.insert(Doubt::LinkerChoice { helpers });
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
    ) -> Result<Vec<Rc<Object<'a>>>, Fault> {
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
    ) -> Result<Rc<Object<'a>>, Fault> {
        let key = (source.path.as_str(), language.name, dialect);
        if let Some(object) = self.objects.compiled.get(&key) {
            return Ok(Rc::clone(object));
        }
        let usual = self.objects.compiled.get(&(key.0, key.1, AS_IT_IS));
        // A dialect changes neither C++ nor whether a source compiles.
        if let Some(usual) =
            usual.filter(|usual| language != Language::c() || !usual.build.has_compiled())
        {
            return Ok(Rc::new(Object { dialect, ..Object::clone(usual) }));
        }

        let mut layout = self.tree.layout(source);
        layout.arguments.splice(..0, ["-c".into()].into_iter().chain(language_flag(language)));
        if language == Language::c() {
            layout.flags = dialect;
        }
        let mut build = self.toolchains.get(language).await?.build(&[layout]).await?;

        let name = format!("object-{}.o", self.objects.compiled.len());
        if build.has_compiled() {
            self.keep(source, &mut build, &name)?;
        }
        let object = Rc::new(Object { source, build, name, dialect });
        self.objects.compiled.insert(key, Rc::clone(&object));
        Ok(object)
    }

    /// Moves a new object into the tree. One that has no room counts as not compiled.
    fn keep(&mut self, source: &SourceFile, build: &mut Build, name: &str) -> Result<(), Fault> {
        self.objects.bytes += build.output().metadata().map_err(Fault::machine)?.len();
        if self.objects.bytes > MAX_OBJECTS_MIB << 20 {
            let path = &source.path;
            let reason = format!(
                "`{path}` is left out, as its sources compile to more than {MAX_OBJECTS_MIB} MiB"
            );
            self.doubts.insert(Doubt::unusable(&source.entry, reason));
            fs::remove_file(build.output()).map_err(Fault::machine)?;
            build.solution = None;
            return Ok(());
        }
        fs::rename(build.output(), self.tree.folder.top().join(name)).map_err(Fault::machine)
    }

    /// Also returns the paths of the helpers that it took.
    async fn link(
        &self,
        main: &Object<'a>,
        helpers: &[Rc<Object<'a>>],
        take: Take,
    ) -> Result<(Build, BTreeSet<String>), Fault> {
        let helpers = || helpers.iter().filter(|helper| helper.build.has_compiled());
        let has_cpp = helpers().any(|helper| helper.build.language == Language::cpp());
        let driver = if has_cpp { Language::cpp() } else { main.build.language };
        let toolchain = self.toolchains.get(driver).await?;
        let file = |name: &str| OsString::from(self.tree.folder.top().join(name));
        let with = |arguments| Layout { arguments, flags: "", ..main.build.layout.clone() };

        let objects = with(helpers().map(|helper| file(&helper.name)).collect());
        let archive = toolchain.archive(&objects).await?;
        fs::rename(archive.output(), file("helpers.a")).map_err(Fault::machine)?;
        let mut inputs = vec![file(&main.name)];
        match take {
            Take::Needed => inputs.push(file("helpers.a")),
            // The program links without them, so a stale copy among the further helpers must not stop it.
            Take::All => inputs.extend([
                "-Wl,--allow-multiple-definition,--whole-archive".into(),
                file("helpers.a"),
                "-Wl,--no-whole-archive".into(),
            ]),
        }
        // With `-t` twice, the linker prints the name of each object that it takes from an archive.
        inputs.push("-Wl,-t,-t".into());
        let linked = toolchain.link(with(inputs)).await?;
        let used: Vec<_> =
            helpers().filter(|helper| linked.printed.contains(&helper.name)).collect();
        let used_paths: BTreeSet<_> =
            used.iter().map(|helper| helper.source.path.clone()).collect();

        // The feedback shows and repeats one compile of all the sources, and not the link.
        let Build { language, command, mut layout, .. } = main.build.clone();
        layout.own_paths.extend(used_paths.iter().cloned());
        layout.arguments.retain(|argument| argument != "-c");
        for helper in used {
            layout.arguments.extend(language_flag(helper.build.language));
            layout.arguments.push(self.tree.folder.path_of(&helper.source.path).into());
        }
        Ok((Build { language, command, layout, ..linked }, used_paths))
    }
}

/// The flag that sets the language of the sources after it.
fn language_flag(language: &Language) -> [OsString; 2] {
    ["-x".into(), language.name.to_lowercase().into()]
}
