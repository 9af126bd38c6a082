//! Compiles the viewer and its unpacker.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{Run, cargo, command, release_rustflags, say, target_dir};
use crate::tools::{self, WASM};

pub struct Built {
    /// Trunk's output.
    pub folder: PathBuf,
    pub unpacker: PathBuf,
}

pub fn compile() -> Result<Built> {
    tools::ensure_target(WASM)?;
    let trunk = tools::TRUNK.ensure()?;
    let bindgen = tools::WASM_BINDGEN.ensure()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = bindgen.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&path));
    let folder = std::path::absolute(target_dir().join("trunk"))?;
    let flags = release_rustflags(&[])?;
    say("Building the viewer");
    // Trunk is kept offline, so that it uses the tools above; this also fetches the crates.
    cargo(&format!("build --package clreport-viewer --bins --profile page --target {WASM}"))
        .env("CARGO_ENCODED_RUSTFLAGS", &flags)
        .run()?;
    command(trunk, "build --config viewer/Trunk.toml --release --cargo-profile page --offline --log warn --dist")
        .arg(&folder)
        .env("PATH", env::join_paths(folders)?)
        .env("CARGO_ENCODED_RUSTFLAGS", &flags)
        // Trunk refuses the usual value, 1.
        .env_remove("NO_COLOR")
        .run()?;
    Ok(Built { folder, unpacker: target_dir().join(WASM).join("page/unpack.wasm") })
}
