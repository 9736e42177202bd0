//! The files of Swagger UI, which its crate holds as a zip.

use std::io::{Cursor, Read};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use utoipa_swagger_ui_vendored::SWAGGER_UI_VENDORED;
use zip::ZipArchive;

/// Each has its name here, and its path in the zip. It is unpacked when it is first asked for, so a
/// server whose `/docs` nobody opens stays small.
static FILES: [(&str, &str, OnceLock<String>); 4] = [
    ("swagger-ui-bundle.js", "dist/swagger-ui-bundle.js", OnceLock::new()),
    ("swagger-ui.css", "dist/swagger-ui.css", OnceLock::new()),
    ("swagger-ui-licence.txt", "LICENSE", OnceLock::new()),
    ("swagger-ui-notice.txt", "NOTICE", OnceLock::new()),
];

/// `None` if `/docs` needs no file of that name.
pub fn file(name: &str) -> Result<Option<&'static str>> {
    let Some((_, path, content)) = FILES.iter().find(|(known, ..)| *known == name) else {
        return Ok(None);
    };
    if content.get().is_none() {
        let unpacked = unpack(path).with_context(|| format!("cannot unpack {name}"))?;
        content.get_or_init(|| unpacked);
    }
    Ok(content.get().map(String::as_str))
}

fn unpack(path: &str) -> Result<String> {
    let mut zip = ZipArchive::new(Cursor::new(SWAGGER_UI_VENDORED))?;
    let root = zip.root_dir(|_| true)?.context("the zip has no root folder")?;
    let mut content = String::new();
    zip.by_name(&format!("{}/{path}", root.display()))?.read_to_string(&mut content)?;
    Ok(content)
}
