//! Builds the viewer: trunk compiles it, and its parts are folded into one file that needs no other.

mod compile;
mod pack;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use sha2::{Digest, Sha256};

use crate::shell::{files_in, say, target_dir};
use compile::Built;
use pack::{gzip, lzma, stripped};

pub fn build() -> Result<()> {
    let parts = parts(&compile::compile()?)?;
    let size = gzip(fold(&parts)?.as_bytes())?.len();
    let page = fold(&(parts + &samples()?))?;
    let site = target_dir().join("site");
    fs::create_dir_all(&site)?;
    for path in [&site.join("index.html"), Path::new("collector/viewer.html")] {
        // An untouched file spares the collector a rebuild.
        if fs::read_to_string(path).ok().as_ref() != Some(&page) {
            fs::write(path, &page).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    say(&format!("The viewer is {} KB gzipped, without samples", size / 1000));
    Ok(())
}

/// The source page, with these parts in place of trunk's links.
fn fold(parts: &str) -> Result<String> {
    let mut parts = Some(parts);
    let source = text(Path::new("viewer/index.html"))?;
    let lines = source.split_inclusive('\n');
    Ok(lines.filter_map(|line| if line.contains("data-trunk") { parts.take() } else { Some(line) }).collect())
}

fn parts(Built { folder, unpacker }: &Built) -> Result<String> {
    let script = lean(&(text(&folder.join("clreport-viewer.js"))? + &text(Path::new("viewer/start.js"))?));
    let sheets = files_in(folder)?.into_iter().filter(|path| path.extension() == Some(OsStr::new("css")));
    let style = lean(&sheets.map(|path| text(&path)).collect::<Result<String>>()?);
    Ok(format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <link rel=\"icon\" href=\"data:image/svg+xml;base64,{icon}\">\n\
         <style>{style}</style>\n\
         <script type=\"module\">{script}</script>\n\
         <script id=\"unpacker\" type=\"text/plain\">{unpacker}</script>\n\
         <script id=\"module\" type=\"text/plain\">{module}</script>\n",
        policy = policy(&script, &style),
        icon = BASE64.encode(bytes(&folder.join("icon.svg"))?),
        unpacker = BASE64.encode(gzip(&stripped(&bytes(unpacker)?)?)?),
        module = BASE64.encode(lzma(&stripped(&bytes(&folder.join("clreport-viewer_bg.wasm"))?)?)?),
    ))
}

/// Connections are for links that name reports by address, which the page follows only when told to.
fn policy(script: &str, style: &str) -> String {
    let hash = |source: &str| format!("'sha256-{}'", BASE64.encode(Sha256::digest(source)));
    format!(
        "default-src 'none'; script-src {} 'wasm-unsafe-eval'; style-src {}; img-src data:; \
         connect-src https: http://localhost:* http://127.0.0.1:*; base-uri 'none'; form-action 'none'; \
         require-trusted-types-for 'script'",
        hash(script),
        hash(style)
    )
}

fn samples() -> Result<String> {
    let element = |path: &PathBuf| {
        let (name, content) = (path.file_name().unwrap_or_default().display(), BASE64.encode(gzip(&bytes(path)?)?));
        Ok(format!("<script type=\"text/plain\" data-sample=\"{name}\">{content}</script>\n"))
    };
    files_in(Path::new("static/samples"))?.iter().map(element).collect()
}

/// Without indentation and whole-line comments. Line ends become those that a browser will hash.
fn lean(source: &str) -> String {
    let is_comment = |line: &str| line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/"));
    source.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).collect::<Vec<_>>().join("\n")
}

fn text(path: &Path) -> Result<String> {
    Ok(String::from_utf8(bytes(path)?)?)
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
