//! Builds the viewer: trunk compiles it, and its parts are folded into one file that needs no other.

mod compile;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::shell::{files_in, say, target_dir};

const MODULE: &str = "clreport-viewer_bg.wasm";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Optimised,
    /// Builds in seconds, but is several times larger and slower.
    Unoptimised,
}

pub fn build(profile: Profile) -> Result<()> {
    let parts = parts(&compile::compile(profile)?, profile)?;
    if profile == Profile::Optimised {
        let size = gzip(page_with(&parts)?.as_bytes())?.len();
        say(&format!("The viewer is {} KB gzipped, without samples", size / 1000));
    }
    let page = page_with(&(parts + &samples()?))?;
    let site = target_dir().join("site");
    fs::create_dir_all(&site)?;
    write_if_changed(&site.join("index.html"), &page)?;
    write_if_changed(Path::new("collector/viewer.html"), &page)
}

/// An untouched file spares the collector a rebuild.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// The source page, with these parts in place of trunk's links.
fn page_with(parts: &str) -> Result<String> {
    let mut page = String::new();
    let mut has_parts = false;
    for line in read_text(Path::new("viewer/index.html"))?.split_inclusive('\n') {
        if !line.contains("data-trunk") {
            page += line;
        } else if !has_parts {
            page += parts;
            has_parts = true;
        }
    }
    Ok(page)
}

fn parts(folder: &Path, profile: Profile) -> Result<String> {
    let script = read_text(&folder.join("clreport-viewer.js"))? + &read_text(Path::new("viewer/start.js"))?;
    let mut style = String::new();
    for path in files_in(folder)? {
        if path.extension() == Some(OsStr::new("css")) {
            style += &read_text(&path)?;
        }
    }
    let module = read(&folder.join(MODULE))?;
    let module = if profile == Profile::Optimised { gzip_thoroughly(&module)? } else { gzip(&module)? };
    Ok(format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <link rel=\"icon\" href=\"data:image/svg+xml;base64,{icon}\">\n\
         <style>{style}</style>\n\
         <script type=\"module\">{script}</script>\n\
         <script id=\"module\" type=\"text/plain\">{module}</script>\n",
        policy = policy(&script, &style),
        icon = BASE64.encode(read(&folder.join("icon.svg"))?),
        module = BASE64.encode(module),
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
    let mut elements = String::new();
    for path in files_in(Path::new("static/samples"))? {
        let name = path.file_name().unwrap_or_default().display();
        let content = BASE64.encode(gzip(&read(&path)?)?);
        elements += &format!("<script type=\"text/plain\" data-sample=\"{name}\">{content}</script>\n");
    }
    Ok(elements)
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Zopfli writes ordinary gzip, slowly and a few percent smaller.
fn gzip_thoroughly(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = zopfli::Options { iteration_count: 3.try_into()?, ..zopfli::Options::default() };
    let mut packed = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, bytes, &mut packed)?;
    Ok(packed)
}

/// With the line ends that a browser will hash, whichever the checkout has.
fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8(read(path)?)?.replace("\r\n", "\n"))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
