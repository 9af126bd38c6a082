//! The flags that name source files, and the files that they name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use shared::import::archive;

use super::{Invocation, headers};
use crate::input;

const MAX_SOURCE: usize = 16 << 20;

#[derive(clap::Args, Clone, Debug)]
pub struct KernelArgs {
    /// Also build this OpenCL C file on each device, without running it. May be repeated
    #[arg(long = "kernel", value_name = "FILE")]
    pub kernels: Vec<PathBuf>,
    /// Options for the compiler, such as "-DN=4 -cl-std=CL2.0", for every --kernel
    #[arg(long, value_name = "TEXT", requires = "kernels", allow_hyphen_values = true)]
    build_options: Option<String>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What the dump calls it.
    pub name: String,
    pub sha256: String,
    pub included: Vec<PathBuf>,
    /// `None` without any.
    pub included_sha256: Option<String>,
    pub text: String,
    /// As the user gave them.
    pub options: String,
    pub invocation: Invocation,
}

impl KernelArgs {
    /// Before any driver is loaded, so that a wrong name costs no time.
    pub fn read(&self) -> Result<Vec<SourceFile>> {
        let mut files = Vec::new();
        for (index, path) in self.kernels.iter().enumerate() {
            if self.kernels[..index].contains(path) {
                continue;
            }
            let is_ambiguous = self.kernels.iter().any(|other| other != path && other.file_name() == path.file_name());
            let name = match path.file_name() {
                Some(file_name) if !is_ambiguous => input::name(Path::new(file_name)),
                _ => input::name(path),
            };
            files.push(read(path, name, self.build_options.clone().unwrap_or_default())?);
        }
        Ok(files)
    }
}

fn read(path: &Path, name: String, options: String) -> Result<SourceFile> {
    let (bytes, shown) = (input::read(path)?, input::name(path));
    ensure!(bytes.len() <= MAX_SOURCE, "{shown}: is larger than {} MiB; name a smaller source file", MAX_SOURCE >> 20);
    let text = archive::decode(&bytes);
    ensure!(!text.trim().is_empty(), "{shown}: is empty; name a file of OpenCL C");
    ensure!(
        !text.contains('\0'),
        "{shown}: is not text; name a file of OpenCL C, or use `clreport inspect` on a binary"
    );
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let invocation = Invocation::new(folder, &options).with_context(|| format!("{shown}: cannot find its folder"))?;
    let (included, included_sha256) = included_files(&text, folder, &options);
    Ok(SourceFile { name, sha256: sha256(&bytes), included, included_sha256, text, options, invocation })
}

/// Their paths, and one hash of them all.
fn included_files(source: &str, folder: &Path, options: &str) -> (Vec<PathBuf>, Option<String>) {
    let mut words = vec![format!("-I{}", folder.display())];
    words.extend(headers::words(options.as_bytes()));
    let found = headers::gather(source.as_bytes(), words, &Default::default()).headers;
    let (paths, texts): (Vec<_>, Vec<_>) = found.into_iter().map(|header| (header.path, header.text)).unzip();
    (paths, (!texts.is_empty()).then(|| sha256(&texts.join(&0))))
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
