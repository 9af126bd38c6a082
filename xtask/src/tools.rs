//! Installs the tools that building needs, once, into the user's cache.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, command, say};

pub const WASM: &str = "wasm32-unknown-unknown";

pub struct CargoTool {
    package: &'static str,
    program: &'static str,
    version: &'static str,
    flags: &'static str,
}

pub const TRUNK: CargoTool =
    CargoTool { package: "trunk", program: "trunk", version: "0.21.14", flags: "--locked --no-default-features" };

/// The viewer pins the library to the same version. This release's lock file does not resolve.
pub const WASM_BINDGEN: CargoTool =
    CargoTool { package: "wasm-bindgen-cli", program: "wasm-bindgen", version: "0.2.130", flags: "--bin wasm-bindgen" };

/// Outside the checkout, so that `cargo clean` and a second clone do not cost minutes.
pub fn cache() -> Result<PathBuf> {
    let stated = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let base =
        stated.or_else(|| Some(env::home_dir()?.join(".cache"))).context("no home folder; set XDG_CACHE_HOME")?;
    Ok(base.join("clreport").join("tools"))
}

impl CargoTool {
    /// The program's path, after installing it if need be.
    pub fn ensure(&self) -> Result<PathBuf> {
        let path = cache()?.join("bin").join(self.program);
        if !command(&path, "--version").read().is_ok_and(|version| version.contains(self.version)) {
            say(&format!("Installing {} {} into {}", self.package, self.version, cache()?.display()));
            // Unoptimised, it builds in a third of the time and runs fast enough.
            cargo(&format!(
                "install --debug --force {} --version {} {} --root",
                self.package, self.version, self.flags
            ))
            .arg(cache()?)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env_remove("CARGO_TARGET_DIR")
            .run()?;
        }
        Ok(path)
    }
}

pub fn ensure_target(target: &str) -> Result<()> {
    let library = command("rustc", "--print target-libdir --target").arg(target).read()?;
    if !Path::new(library.trim()).is_dir() {
        say(&format!("Installing Rust's standard library for {target}"));
        command("rustup", "target add").arg(target).run()?;
    }
    Ok(())
}
