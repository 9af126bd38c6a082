//! Builds the viewer: trunk compiles it, and its parts are folded into one file that needs no other.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::shell::{Run, command, files_in, say, target_dir};
use crate::tools;

/// The most that the page may weigh, gzipped and without its samples.
const BUDGET: usize = 450_000;

pub fn build() -> Result<()> {
    let built = compile()?;
    let bare = fold(&built, "")?;
    let page = fold(&built, &samples()?)?;
    let site = target_dir().join("site");
    fs::create_dir_all(&site)?;
    for path in [&site.join("index.html"), Path::new("collector/viewer.html")] {
        // An untouched file spares the collector a rebuild.
        if fs::read_to_string(path).ok().as_ref() != Some(&page) {
            fs::write(path, &page).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    let size = gzip(bare.as_bytes())?.len();
    say(&format!("The viewer is {} KB gzipped, without samples", size / 1000));
    ensure!(size <= BUDGET, "the viewer is over its budget of {} KB", BUDGET / 1000);
    Ok(())
}

/// The folder of trunk's output.
fn compile() -> Result<PathBuf> {
    tools::ensure_target(tools::WASM)?;
    let trunk = tools::TRUNK.ensure()?;
    let bindgen = tools::WASM_BINDGEN.ensure()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = bindgen.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    let built = std::path::absolute(target_dir().join("trunk"))?;
    say("Building the viewer");
    command(trunk, "build --config viewer/Trunk.toml --release --cargo-profile page --offline --log warn --dist")
        .arg(&built)
        .env("PATH", env::join_paths(folders)?)
        // Trunk refuses the usual value, 1.
        .env_remove("NO_COLOR")
        .run()?;
    Ok(built)
}

/// The source page, with inline copies in place of trunk's links, under a policy that admits only those.
fn fold(built: &Path, samples: &str) -> Result<String> {
    let script = text(&built.join("clreport-viewer.js"))? + &text(Path::new("viewer/start.js"))?;
    let sheets = files_in(built)?.into_iter().filter(|path| path.extension() == Some(OsStr::new("css")));
    let style = sheets.map(|path| text(&path)).collect::<Result<String>>()?;
    let parts = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <link rel=\"icon\" href=\"data:image/svg+xml;base64,{icon}\">\n\
         <style>{style}</style>\n\
         <script type=\"module\">{script}</script>\n\
         <script id=\"module\" type=\"text/plain\">{module}</script>\n\
         {samples}",
        policy = policy(&script, &style),
        icon = BASE64_STANDARD.encode(fs::read(built.join("icon.svg"))?),
        module = packed(&built.join("clreport-viewer_bg.wasm"))?,
    );
    let mut parts = Some(parts.as_str());
    let source = text(Path::new("viewer/index.html"))?;
    let lines = source.split_inclusive('\n');
    Ok(lines.filter_map(|line| if line.contains("data-trunk") { parts.take() } else { Some(line) }).collect())
}

/// Connections are for links that name reports by address, which the page follows only when told to.
fn policy(script: &str, style: &str) -> String {
    let hash = |source: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)));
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
        let name = path.file_name().unwrap_or_default().display();
        Ok(format!("<script type=\"text/plain\" data-sample=\"{name}.gz\">{}</script>\n", packed(path)?))
    };
    files_in(Path::new("static/samples"))?.iter().map(element).collect()
}

/// With the line ends that a browser will hash, however git checked the file out.
fn text(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?.replace("\r\n", "\n"))
}

fn packed(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(BASE64_STANDARD.encode(gzip(&bytes)?))
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
