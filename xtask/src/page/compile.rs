//! Compiles the viewer to WebAssembly.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{MODULE, Profile};
use crate::shell::{Run, cargo, command, path_starting_with, release_rustflags, say, target_dir};
use crate::tools::{self, WASM};

/// LLVM merges a function into its only caller, up to a cost of 15,000 that no flag sets. Gzip then cannot tell that
/// it resembles others. These are the costs and the threshold of `opt-level = "z"` times 100, which leaves only small
/// functions under that limit, and saves 5% of the page.
const LESS_INLINING: [&str; 3] = [
    "-Cllvm-args=-inline-instr-cost=500",
    "-Cllvm-args=-inline-call-penalty=2500",
    "-Cllvm-args=-inline-threshold=500",
];

/// Returns the folder that holds the module, its script, the stylesheets and the icon.
pub fn compile(profile: Profile) -> Result<PathBuf> {
    tools::ensure_target(WASM)?;
    let trunk = tools::TRUNK.ensure()?;
    let bindgen = tools::WASM_BINDGEN.ensure()?;
    let folder = std::path::absolute(target_dir().join("trunk"))?;

    say("Building the viewer");
    // Trunk is kept offline, so that it uses the tools above. The crates must therefore be there already.
    cargo("fetch --quiet").run()?;
    let mut build = command(trunk, "build --config viewer/Trunk.toml --offline --log warn --dist");
    build.arg(&folder).env("PATH", path_starting_with(bindgen.parent().unwrap_or(Path::new(".")))?);
    if env::var_os("NO_COLOR").is_some() {
        // Trunk refuses the usual value, 1.
        build.env("NO_COLOR", "true");
    }
    if profile == Profile::Optimised {
        build.args(["--release", "--cargo-profile", "page"]);
        build.env("CARGO_ENCODED_RUSTFLAGS", release_rustflags(&LESS_INLINING)?);
    }
    build.run()?;

    if profile == Profile::Optimised {
        optimise(&folder.join(MODULE))?;
    }
    Ok(folder)
}

/// This also drops the names of the functions, which only a profiler needs.
fn optimise(module: &Path) -> Result<()> {
    say("Optimising the viewer's module");
    let mut wasm_opt = tools::wasm_opt()?;
    // The lowest addresses are the far end of the stack, and a new memory holds zeros.
    wasm_opt.args(["--low-memory-unused", "--zero-filled-memory"]);
    // Gzip does better when functions stay whole, and similar ones stand together.
    wasm_opt.args(["-Oz", "--one-caller-inline-max-function-size", "0", "--reorder-functions-by-name"]);
    wasm_opt.args(["--strip-debug", "--strip-producers"]).arg(module).arg("-o").arg(module).run()
}
