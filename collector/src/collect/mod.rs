//! Collects this machine's report, with every driver call made in a worker process.
//!
//! `run` decides which workers to start, `survey` what to ask them, and `session` replaces each one that dies.
//! `docs/collecting.md` describes what a user sees of it.

mod alone;
mod draft;
mod launcher;
mod mask;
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
mod survey;
mod system;
mod worker;

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use shared::report::{Loader, Report, Source};

pub use protocol::WORKER_ARGUMENT;
pub use request::{DriverArgs, Kernel, NullPlatform, Request};
pub use system::owns_its_window;
pub use worker::serve;

use crate::host;
use launcher::Launcher;
use protocol::{OpenedLoader, Task};
use session::Session;

const CANNOT_START: &str = "cannot start a worker process";

/// Fails only when no worker can be started or `--library` is wrong. What drivers do goes into the report.
pub fn collect(args: &DriverArgs, request: &Request) -> Result<Report> {
    let launcher = Launcher::new(args)?;
    let mut session = Session::start(&launcher, "the OpenCL library").context(CANNOT_START)?;
    // Loading a driver can load kernel modules and create device nodes. The worker waits for its first task.
    let host = request.evidence.then(host::gather);
    let loader = match session.prepare(Task::OpenLoader(launcher.libraries.clone())) {
        Ok(opened) => describe_loader(opened),
        Err(fault) if args.library.is_some() && !fault.failure.is_fatal() => {
            session.close();
            bail!("--library: {}; name an OpenCL loader, or a vendor's whole OpenCL library", fault.failure)
        }
        Err(fault) => Loader { error: Some(fault.failure.to_string()), ..Loader::default() },
    };
    let mut report = run::run(&launcher, request, session, loader).context(CANNOT_START)?;
    report.host = host;
    report.source = Source {
        tool_version: Some(env!("CARGO_PKG_VERSION").into()),
        time: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
        quick: request.kernel == Kernel::Skip && !request.image_formats,
        all: request.unadvertised,
        masked: !request.keep_identifiers,
        ..report.source
    };
    if request.keep_identifiers { Ok(report) } else { mask::mask(report, &mask::Personal::of_this_run()) }
}

fn describe_loader(opened: OpenedLoader) -> Loader {
    let file = host::inspect_loader(Path::new(&opened.path));
    let is_icd_loader = file.vendors.is_some() || file.reads.as_ref().is_some_and(|reads| !reads.is_empty());
    Loader {
        path: Some(opened.path),
        supported_opencl: Some(opened.supported_opencl),
        vendors_directory: file.vendors,
        variables: file.reads.filter(|_| is_icd_loader),
        ..Loader::default()
    }
}

/// A library's file name, for messages.
fn short_name(library: &str) -> &str {
    library.rsplit(['/', '\\']).next().unwrap_or(library)
}
