//! The toolchains of this machine. Each is sought when it is first needed.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use tokio::sync::OnceCell;

use super::tools::Installation;
use super::{LANGUAGES, Language, Toolchain};
use crate::grader::fault::Fault;
use crate::grader::retry::retry;
use crate::grader::sandbox::Sandboxes;

pub struct Toolchains {
    pub sandboxes: Sandboxes,
    by_language: HashMap<&'static str, Found>,
}

/// Asking a tool where it is takes far less time than proving that it works.
#[derive(Default)]
struct Found {
    installation: OnceCell<Result<Installation>>,
    toolchain: OnceCell<Result<Toolchain>>,
}

impl Toolchains {
    pub fn new(sandboxes: Sandboxes) -> Self {
        let by_language =
            LANGUAGES.iter().map(|language| (language.name, Found::default())).collect();
        Self { sandboxes, by_language }
    }

    /// The tool's version and path, which tell two Python environments apart. `None` if it is not installed.
    pub async fn identity(&self, language: &'static Language) -> Option<(&str, &Path)> {
        let installation = self.installation(language).await.as_ref().ok()?;
        Some((&installation.version, &installation.tools.first()?.path))
    }

    /// Describes each tool that has been used, and is older than that of the `grader` image.
    pub fn older_tools(&self) -> Vec<String> {
        let used =
            LANGUAGES.iter().filter_map(|language| self.by_language[language.name].toolchain.get());
        used.flatten().filter_map(Toolchain::versions_if_older).collect()
    }

    async fn installation(&self, language: &'static Language) -> &Result<Installation> {
        let find = || retry(async || language.search.find(&self.sandboxes).await);
        self.by_language[language.name].installation.get_or_init(find).await
    }

    pub async fn get(&self, language: &'static Language) -> Result<&Toolchain, Fault> {
        let set_up = async || {
            let installation =
                self.installation(language).await.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            retry(async || Toolchain::new(language, installation.clone(), &self.sandboxes).await)
                .await
        };
        let found = self.by_language[language.name].toolchain.get_or_init(set_up).await;
        let found = found.as_ref().map_err(|error| match language.check_inherited_limits() {
            Ok(()) => anyhow!("{error:#}"),
            Err(limit) => anyhow!("{limit}; {error:#}"),
        });
        let context = format!("{} can't be graded on this machine", language.name);
        found.map_err(|error| Fault::Machine(error.context(context)))
    }
}
