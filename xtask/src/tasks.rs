//! Runs, checks, tests and measures the product.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::page::{self, Profile};
use crate::shell::{Run, cargo, command, files_in, path_starting_with, say, target_dir};
use crate::{dist, system, tools};

const OTHER_SYSTEMS: [&str; 3] = ["x86_64-pc-windows-gnu", "aarch64-apple-darwin", "aarch64-linux-android"];

pub fn run() -> Result<()> {
    page::build(Profile::Optimised)?;
    say("Collecting this machine");
    let clreport = || cargo("run --locked --package clreport --");
    let dump = target_dir().join("this-machine.json");
    clreport().args(["collect", "-o"]).arg(&dump).run()?;
    clreport().arg("view").arg(dump).args(files_in(Path::new("static/samples"))?).run()
}

pub fn test_everything() -> Result<()> {
    let mut tests = with_test_tools("test --locked --workspace --no-fail-fast --")?;
    check_this_system()?;
    check_other_systems()?;
    // The tests install what it makes.
    dist::build()?;
    // Tests are ignored because they read other people's reports, or because they are exhaustive and take minutes.
    if Path::new("../shared/corpus").is_dir() {
        tests.args(["--include-ignored", "--skip", "exhaustive_"]);
    }
    say("Running the tests");
    tests.run()
}

pub fn test_quickly() -> Result<()> {
    check_this_system()?;
    say("Running the tests that need no driver and no browser");
    cargo("test --locked --workspace --exclude clreport-tests --exclude clreport-browser-tests").run()
}

pub fn test_some(arguments: &[String]) -> Result<()> {
    let mut tests = with_test_tools("test --locked --workspace")?;
    page::build(Profile::Optimised)?;
    tests.args(arguments).run()
}

pub fn bench(name: &str) -> Result<()> {
    let mut benches = with_test_tools("bench --locked --package clreport-tests --package clreport-browser-tests")?;
    page::build(Profile::Optimised)?;
    benches.args(["--bench", name]).run()
}

pub fn write_schema() -> Result<()> {
    // Building it as part of the workspace reuses what the tests have compiled.
    cargo("build --quiet --workspace --example schema").run()?;
    let schema = Command::new(target_dir().join("debug/examples/schema")).read()?;
    Ok(fs::write("docs/dump.schema.json", schema)?)
}

fn check_this_system() -> Result<()> {
    say("Checking the format, and linting for this system");
    tools::ensure_component("fmt", "rustfmt")?;
    tools::ensure_component("clippy", "clippy")?;
    cargo("fmt --all --check").run()?;
    clippy("--workspace --all-targets --all-features")
}

fn check_other_systems() -> Result<()> {
    say("Checking the workflows, and linting for the browser, Windows, macOS and Android");
    command(tools::actionlint()?, "docs/github/clreport-reply.yml")
        .args(files_in(Path::new(".github/workflows"))?)
        .run()?;
    system::ensure(&[system::MINGW])?;
    tools::ensure_target(tools::WASM)?;
    clippy(&format!("--package clreport-viewer --target {}", tools::WASM))?;
    for target in OTHER_SYSTEMS {
        tools::ensure_target(target)?;
        clippy(&format!("--package clreport --target {target}"))?;
    }
    Ok(())
}

/// Clippy does all that `cargo check` does, so this is the type check too.
fn clippy(scope: &str) -> Result<()> {
    cargo(&format!("clippy --locked {scope} -- --deny warnings")).run()
}

/// A cargo command that finds the drivers, peers and browsers, which are installed first.
fn with_test_tools(arguments: &str) -> Result<Command> {
    system::ensure(system::FOR_TESTS)?;
    let geckodriver = tools::GECKODRIVER.ensure()?;
    let mut command = cargo(arguments);
    command.env("PATH", path_starting_with(geckodriver.parent().unwrap_or(Path::new(".")))?);
    command.env("AXE_CORE", tools::axe_core()?);
    command.env("PYOPENCL_PATH", tools::pyopencl()?);
    Ok(command)
}
