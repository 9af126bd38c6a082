//! Packs the viewer and builds the OpenCL layer, both of which the binary carries.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

fn main() {
    pack_viewer();
    build_layer();
}

/// A published package has the built viewer beside it; a bare checkout does not.
fn pack_viewer() {
    println!("cargo::rustc-check-cfg=cfg(viewer)");
    if let Ok(page) = fs::read("viewer.html") {
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&page).unwrap();
        let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join("viewer.html.gz");
        fs::write(path, packed.finish().unwrap()).unwrap();
        println!("cargo::rustc-cfg=viewer");
        println!("cargo::rerun-if-changed=viewer.html");
    } else {
        // Watching a missing file would rebuild the crate every time.
        println!("cargo::rerun-if-changed=.");
    }
}

/// Stable cargo cannot give one crate another's shared library. So the layer has no dependency, and rustc builds it.
fn build_layer() {
    println!("cargo::rustc-check-cfg=cfg(layer)");
    println!("cargo::rerun-if-changed=layer");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let for_system: &[&str] = match variable("CARGO_CFG_TARGET_OS").as_str() {
        // It leaves handlers for `fork` behind, so it must never be unloaded.
        "linux" => &["-Ctarget-feature=-crt-static", "-Clink-arg=-Wl,-z,nodelete"],
        "windows" => &["-Ctarget-feature=+crt-static"],
        _ => return,
    };

    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["layer/lib.rs", "--crate-name=clreport_layer", "--crate-type=cdylib", "--edition=2024"]);
    rustc.args(["-Copt-level=2", "-Clto", "-Ccodegen-units=1", "-Cstrip=symbols", "--cap-lints=allow"]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty())).args(for_system);
    rustc.arg("--target").arg(variable("TARGET")).arg("-o").arg(PathBuf::from(variable("OUT_DIR")).join("layer.bin"));
    if let Some(linker) = env::var_os("RUSTC_LINKER") {
        rustc.arg(OsString::from_iter(["-Clinker=".into(), linker]));
    }
    assert!(rustc.status().is_ok_and(|status| status.success()), "the layer did not build: {rustc:?}");
    println!("cargo::rustc-cfg=layer");
}
