//! The files of Swagger UI, which its crate holds as a zip.

use std::io::{Cursor, Read};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use utoipa_swagger_ui_vendored::SWAGGER_UI_VENDORED;
use zip::ZipArchive;

/// Each is unpacked when it is first asked for, so a server whose `/docs` nobody opens stays small.
static FILES: [(&str, OnceLock<String>); 2] =
    [("swagger-ui-bundle.js", OnceLock::new()), ("swagger-ui.css", OnceLock::new())];

/// `None` if `/docs` needs no file of that name.
pub fn file(name: &str) -> Result<Option<&'static str>> {
    let Some((_, content)) = FILES.iter().find(|(known, _)| *known == name) else {
        return Ok(None);
    };
    if content.get().is_none() {
        let unpacked = unpack(name).with_context(|| format!("cannot unpack {name}"))?;
        content.get_or_init(|| unpacked);
    }
    Ok(content.get().map(String::as_str))
}

fn unpack(name: &str) -> Result<String> {
    let mut zip = ZipArchive::new(Cursor::new(SWAGGER_UI_VENDORED))?;
    let root = zip.root_dir(|_| true)?.context("the zip has no root folder")?;
    let mut content = String::new();
    zip.by_name(&format!("{}/dist/{name}", root.display()))?.read_to_string(&mut content)?;
    Ok(content)
}
