//! Collects this machine's report, with every driver call made in a worker process.
//!
//! `run` decides which workers to start, `survey` what to ask them, and `session` replaces each one that dies.
//! `docs/collecting.md` describes what a user sees of it.

mod alone;
mod builder;
mod builds;
mod deep;
mod extras;
mod lab;
mod launcher;
mod null;
mod printed;
mod probe;
mod process;
mod progress;
mod protocol;
mod registered;
mod request;
mod run;
mod session;
mod speed;
mod survey;
mod worker;

use std::io;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, anyhow, bail};
use chrono::{DateTime, SecondsFormat, Utc};
use shared::report::{Host, Library, Loader, Report, Source};

pub use builds::{KernelArgs, sha256, tidy_log};
pub use lab::{LocalLab, Workers};
pub use protocol::WORKER_ARGUMENT;
pub use request::{DriverArgs, ExtraArgs, Kernel, NullPlatform, Request, TimeoutArgs, seconds};
pub use worker::serve;

use crate::host;
use builder::CollectedReport;
use launcher::Launcher;
use session::Session;
use worker::loading::{OpenLoader, OpenedLoader};

/// Fails only when no worker can be started or `--library` is wrong. What drivers do goes into the report.
/// It holds names and identifiers until `dump::mask` has taken them out.
pub fn collect(args: &DriverArgs, request: &Request) -> Result<Report> {
    let launcher = Launcher::new(args)?;
    let mut session = Session::start(&launcher, "the OpenCL library").map_err(cannot_start)?;
    // Loading a driver can load kernel modules and create device nodes. The worker waits for its first task.
    let host = request.evidence.then(host::gather);
    let loader = match session.prepare(OpenLoader(launcher.libraries.clone())) {
        Ok(OpenedLoader { path, supported_opencl }) => {
            Loader { path: Some(path), supported_opencl: Some(supported_opencl), ..Loader::default() }
        }
        Err(fault) if args.library.is_some() && !fault.failure.is_fatal() => {
            session.close();
            bail!("--library: {}; name an OpenCL loader, or a vendor's whole OpenCL library", fault.failure)
        }
        Err(fault) => Loader { error: Some(fault.failure.to_string()), ..Loader::default() },
    };
    let file = loader.path.as_ref().map(|path| host::inspect_loader(Path::new(path))).unwrap_or_default();
    let host = host.map(|host| list_loader(host, &file));
    let mut report = run::run(&launcher, request, session, CollectedReport::new(loader, file));
    report.host = host;
    if !request.sources.is_empty() {
        let printed = builds::without_quotes(&report.output.join("\n"), &request.sources);
        report.output = builds::without_code(&printed, request.keep_code);
    }
    let Source { tool_version, time, .. } = source();
    report.source = Source {
        tool_version,
        time,
        quick: request.kernel == Kernel::Skip && !request.image_formats,
        all: request.unadvertised,
        ..report.source
    };
    Ok(report)
}

/// This release, at this time.
pub fn source() -> Source {
    Source {
        tool_version: Some(env!("CARGO_PKG_VERSION").into()),
        time: Some(DateTime::<Utc>::from(SystemTime::now()).to_rfc3339_opts(SecondsFormat::Secs, true)),
        ..Source::default()
    }
}

fn cannot_start(error: io::Error) -> anyhow::Error {
    let advice = match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
            "put clreport's file where this user may run it, and start it from there"
        }
        _ => "check the limits on processes, memory and open files (`ulimit -a`)",
    };
    anyhow!("cannot start a worker process: {error}; {advice}")
}

/// `--library` can name a file that the search for loaders does not find.
fn list_loader(mut host: Host, file: &Library) -> Host {
    let loaders = host.loaders.get_or_insert_default();
    if !file.path.is_empty() && !loaders.iter().any(|known| known.is_at(&file.path)) {
        loaders.push(Library { off_path: true, ..file.clone() });
    }
    host
}
