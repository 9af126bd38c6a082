//! Runs, checks, tests and measures the product.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, cargo, command, files_in, say, target_dir};
use crate::{dist, page, system, tools};

/// Compiled here, but never run.
const OTHER_SYSTEMS: [&str; 3] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-linux-android"];

pub fn run() -> Result<()> {
    page::build()?;
    say("Collecting this machine");
    let clreport = || cargo("run --locked --package clreport --");
    let dump = target_dir().join("this-machine.json");
    clreport().args(["collect", "-o"]).arg(&dump).run()?;
    clreport().arg("view").arg(dump).args(files_in(Path::new("static/samples"))?).run()
}

pub fn test_everything() -> Result<()> {
    let mut tests = with_test_tools("test --locked --workspace --no-fail-fast")?;
    check()?;
    // The tests install what it makes.
    dist::build()?;
    say("Running the tests");
    tests.run()
}

pub fn test_some(arguments: &[String]) -> Result<()> {
    let mut tests = with_test_tools("test --locked --workspace")?;
    page::build()?;
    tests.args(arguments).run()
}

pub fn bench(name: &str) -> Result<()> {
    let mut benches = with_test_tools("bench --locked --package clreport-tests --package clreport-browser-tests")?;
    page::build()?;
    benches.args(["--bench", name]).run()
}

fn check() -> Result<()> {
    say("Checking the format and the workflows");
    tools::ensure_component("fmt", "rustfmt")?;
    cargo("fmt --all --check").run()?;
    command(tools::actionlint()?, "").args(files_in(Path::new(".github/workflows"))?).run()?;

    say("Linting for this system, the browser, Windows, macOS and Android");
    tools::ensure_component("clippy", "clippy")?;
    let clippy = |scope: &str| cargo(&format!("clippy --locked {scope} -- --deny warnings")).run();
    clippy("--workspace --all-targets --all-features")?;
    let builds = OTHER_SYSTEMS.map(|target| ("clreport", target));
    for (package, target) in [("clreport-viewer", tools::WASM)].into_iter().chain(builds) {
        tools::ensure_target(target)?;
        clippy(&format!("--package {package} --target {target}"))?;
    }
    Ok(())
}

/// A cargo command that finds the drivers, peers and browsers, which are installed first.
fn with_test_tools(arguments: &str) -> Result<Command> {
    system::ensure(&system::FOR_TESTS)?;
    let geckodriver = tools::GECKODRIVER.ensure()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = geckodriver.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&path));
    let mut command = cargo(arguments);
    command.env("PATH", env::join_paths(folders)?).env("AXE_CORE", tools::axe_core()?);
    Ok(command)
}
