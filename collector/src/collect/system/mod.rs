//! What differs between operating systems. `unix` and `windows` hold the calls; `conventions` and `registry` hold
//! the logic, which is tested everywhere.

mod conventions;
#[cfg(any(windows, test))]
mod registry;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use conventions::{THIS, libraries, vendors_directory};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
