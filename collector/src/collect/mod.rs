//! Collects this machine's report, with every driver call made in a worker process.

mod request;

pub use request::{DriverArgs, Kernel, NullPlatform, Request};
use shared::report::Report;

pub fn collect(_drivers: &DriverArgs, _request: &Request) -> anyhow::Result<Report> {
    anyhow::bail!("not built yet")
}
