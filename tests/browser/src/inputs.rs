//! Files to open.

use std::fs;
use std::io::Write;

use clreport_tests::fixture;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

/// A name, perhaps with folders, and the content.
pub type File = (String, Vec<u8>);

/// Real output of clinfo.
pub fn sample(name: &str) -> File {
    (name.into(), fs::read(fixture(&format!("samples/{name}"))).unwrap())
}

/// A real dump of PoCL, rusticl and Clover.
pub fn cpu_drivers() -> File {
    ("cpu-drivers.json".into(), fs::read(fixture("viewer/cpu-drivers.json")).unwrap())
}

/// A dump of one small GPU, in `NAME.json`, with these properties changed.
pub fn gpu(name: &str, changes: Value) -> File {
    let mut properties = json!({
        "CL_DEVICE_NAME": name,
        "CL_DEVICE_VENDOR": "Acme",
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"],
        "CL_DEVICE_VERSION": "OpenCL 1.2",
        "CL_DRIVER_VERSION": "1.0",
        "CL_DEVICE_GLOBAL_MEM_SIZE": 4u64 << 30,
        "CL_DEVICE_MAX_COMPUTE_UNITS": 16,
        "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64", "cl_khr_icd"],
    });
    properties.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let platform =
        json!({ "properties": { "CL_PLATFORM_NAME": "Acme OpenCL" }, "devices": [{ "properties": properties }] });
    (format!("{name}.json"), json!({ "format": "clreport", "version": 1, "platforms": [platform] }).to_string().into())
}

/// A dump with no device, since its one driver's library is gone.
pub fn broken_machine() -> File {
    let driver = json!({
        "registered_by": "icd-file",
        "entry": "/etc/OpenCL/vendors/amdocl64.icd",
        "library": "libamdocl64.so",
        "problem": "not-found",
        "error": "libamdocl64.so: cannot open shared object file: No such file or directory",
    });
    let dump = json!({
        "format": "clreport",
        "version": 1,
        "host": { "system": "linux", "os": "Ubuntu 24.04" },
        "drivers": [driver],
        "platform_error": "CL_PLATFORM_NOT_FOUND_KHR",
        "platforms": [],
    });
    ("broken.json".into(), dump.to_string().into())
}

pub fn gzip((name, content): File) -> File {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&content).unwrap();
    (format!("{name}.gz"), encoder.finish().unwrap())
}

pub fn zip(name: &str, files: &[File]) -> File {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in files {
        let (mut entry, config) = archive.new_file(name.as_str()).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    (name.into(), archive.finish().unwrap())
}
