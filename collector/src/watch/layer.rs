//! Unpacks the layer that the binary carries, with its journal and settings, for one run.

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use tempfile::TempDir;

use super::capture::NO_CACHES;
use super::protocol::capture;
use super::protocol::codec::Message;
use super::protocol::journal::Journal;
use super::protocol::settings::Settings;
use super::protocol::{JOURNAL_FILE, SETTINGS_FILE};
use super::stand_in::{self, first_in};
use super::unrecorded::Listener;
use super::{loaders, oclgrind, pose};
use crate::system;

const VARIABLE: &str = "OPENCL_LAYERS";

#[cfg(layer)]
const LIBRARY: Option<&[u8]> = Some(include_bytes!(concat!(env!("OUT_DIR"), "/layer.bin")));
#[cfg(not(layer))]
const LIBRARY: Option<&[u8]> = None;

const ELSEWHERE: &str = if cfg!(windows) { "set TMP to another folder" } else { "set TMPDIR to another folder" };

pub fn are_others_named() -> bool {
    env::var_os(VARIABLE).is_some_and(|layers| !layers.is_empty())
}

/// Its folder is removed when it is dropped.
pub struct Layer {
    folder: TempDir,
    pub journal: &'static Journal,
    pub unrecorded: Listener,
    /// What the program's environment gains.
    pub variables: Vec<(&'static str, OsString)>,
    /// The loader that the program's own file is linked to.
    pub linked_loader: Option<PathBuf>,
}

pub fn library() -> Result<&'static [u8]> {
    LIBRARY.context(
        "`watch` and `replay` are not built for this system; `clreport --kernel FILE` builds a program's kernel here",
    )
}

impl Layer {
    pub fn unpack(settings: Settings, program: &Path) -> Result<Self> {
        let bytes = library()?;
        let mut refusals = Vec::new();
        for place in temporary_places() {
            match Self::write(bytes, settings.clone(), program, &place) {
                Ok(layer) => return Ok(layer),
                Err(error) => refusals.push(format!("{} ({error:#})", place.display())),
            }
        }
        bail!("cannot unpack the OpenCL layer in {}; {ELSEWHERE}", refusals.join(", "))
    }

    fn write(bytes: &[u8], mut settings: Settings, program: &Path, place: &Path) -> Result<Self> {
        // The program may change its directory.
        let folder = private_folder(&std::path::absolute(place)?)?;
        let inside = folder.path();
        let library = inside.join(format!("{}clreport-layer{}", consts::DLL_PREFIX, consts::DLL_SUFFIX));
        fs::write(&library, bytes)?;
        if forbids_programs(inside) {
            bail!("that file system is mounted `noexec`");
        }
        let linked_loader = loaders::linked_to(program, &[]);
        let (stand_ins, mut variables) = stand_in::install(bytes, inside, program, linked_loader.as_deref())?;
        // Ours comes first. It is then nearest to the driver, and ocl-icd 2.3.1 passes only the first on to children.
        variables.push(first_in(VARIABLE, &library)?);
        settings.stand_ins = stand_ins;
        if let Some(pose) = &mut settings.pose {
            pose::move_prefix_to_file(pose, inside)?;
        }
        if settings.capture.is_some() {
            fs::create_dir(inside.join(capture::FOLDER))?;
            variables.extend(NO_CACHES.map(|(name, value)| (name, value.into())));
        }
        fs::write(inside.join(SETTINGS_FILE), settings.to_bytes())?;
        let journal = Journal::create(&inside.join(JOURNAL_FILE))?;
        Ok(Self { journal, unrecorded: Listener::new(inside), variables, linked_loader, folder })
    }

    /// Where the user has named a log of their own, or the system has no such pipes, Oclgrind is left alone.
    pub fn take_oclgrind_log(&mut self) -> Option<oclgrind::Log> {
        if env::var_os(oclgrind::VARIABLE).is_some() {
            return None;
        }
        let path = self.folder.path().join("oclgrind-log");
        let log = oclgrind::Log::create(&path).ok()?;
        self.variables.push((oclgrind::VARIABLE, path.into()));
        Some(log)
    }

    pub fn capture_folder(&self) -> PathBuf {
        self.folder.path().join(capture::FOLDER)
    }

    /// Whether that file is a loader, and not the stand-in for one.
    pub fn is_other_loader(&self, file: &Path) -> bool {
        system::is_loader(file) && file.parent().and_then(Path::file_name) != self.folder.path().file_name()
    }
}

/// The usual temporary folder comes first. It may be missing, full, or mounted `noexec`.
fn temporary_places() -> Vec<PathBuf> {
    let mut places = vec![env::temp_dir()];
    if cfg!(windows) {
        places.extend(env::var_os("SystemRoot").map(|windows| Path::new(&windows).join("Temp")));
        // Khronos's loader reads its variable as ANSI text, which may lack the letters of a user's name.
        places.sort_by_key(|place| !place.as_os_str().is_ascii());
    } else {
        places.extend(env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from));
        places.extend(["/tmp", "/var/tmp"].map(PathBuf::from));
        places.extend(env::home_dir());
    }
    places.into_iter().unique().collect()
}

/// The program runs what is in it, so no other user may write there. On Windows a new folder is its maker's own.
fn private_folder(place: &Path) -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("clreport-").tempdir_in(place)
}

#[cfg(target_os = "linux")]
fn forbids_programs(folder: &Path) -> bool {
    use nix::sys::statvfs::{FsFlags, statvfs};
    statvfs(folder).is_ok_and(|system| system.flags().contains(FsFlags::ST_NOEXEC))
}

#[cfg(not(target_os = "linux"))]
fn forbids_programs(_folder: &Path) -> bool {
    false
}
