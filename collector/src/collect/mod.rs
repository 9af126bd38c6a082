//! Collects this machine's report, with every driver call made in a worker process.

use std::path::PathBuf;

use shared::catalogue::Key;
use shared::report::Report;

/// How to reach the drivers: the flags of every command that can look at this machine.
#[derive(clap::Args, Clone, Debug)]
pub struct DriverArgs {
    /// The longest that one driver call may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0)]
    pub timeout: f64,
    /// The OpenCL library to use in place of the system's
    #[arg(long, value_name = "PATH")]
    pub library: Option<PathBuf>,
}

/// What to ask the drivers.
#[derive(Clone, Debug)]
pub struct Request {
    /// Only these properties, and those that say whether they apply. `None` asks for every one.
    pub only: Option<Vec<Key>>,
    /// Also try the properties that are not advertised.
    pub unadvertised: bool,
    pub keep_identifiers: bool,
}

impl Request {
    /// What a plain `clreport collect` records.
    pub fn everything() -> Self {
        Self { only: None, unadvertised: false, keep_identifiers: false }
    }
}

pub fn collect(_drivers: &DriverArgs, _request: &Request) -> anyhow::Result<Report> {
    anyhow::bail!("not built yet")
}
