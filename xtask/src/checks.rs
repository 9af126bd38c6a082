//! The checks that run none of the product: format, workflows and lints.

use std::path::Path;

use anyhow::Result;

use crate::shell::{Run, cargo, command, files_in};
use crate::stage::timed;
use crate::{ports, tools};

const OTHER_SYSTEMS: [&str; 3] = [ports::WINDOWS, "aarch64-apple-darwin", "aarch64-linux-android"];

pub fn format() -> Result<()> {
    tools::ensure_component("fmt", "rustfmt")?;
    timed("Checking the format", || cargo("fmt --all --check").run())
}

pub fn lint_this_system() -> Result<()> {
    tools::ensure_component("clippy", "clippy")?;
    timed("Linting for this system", || clippy("--workspace --all-targets --all-features"))
}

pub fn workflows() -> Result<()> {
    command(tools::actionlint()?, "docs/github/clreport-reply.yml")
        .args(files_in(Path::new(".github/workflows"))?)
        .run()
}

pub fn install_other_systems() -> Result<()> {
    tools::ensure_target(tools::WASM)?;
    for target in OTHER_SYSTEMS {
        tools::ensure_target(target)?;
    }
    Ok(())
}

pub fn lint_other_systems() -> Result<()> {
    timed("Linting for the browser", || clippy(&format!("--package clreport-viewer --target {}", tools::WASM)))?;
    for target in OTHER_SYSTEMS {
        timed(&format!("Linting for {target}"), || clippy(&format!("--package clreport --target {target}")))?;
    }
    Ok(())
}

/// Clippy does all that `cargo check` does, so this is the type check too.
fn clippy(scope: &str) -> Result<()> {
    cargo(&format!("clippy --locked {scope} -- --deny warnings")).run()
}
