//! Support for the end-to-end tests and the benchmarks. A helper that cannot do its job panics.

#![cfg(target_os = "linux")]

pub mod bench;
mod build;
mod drivers;
mod files;
mod machine;
mod run;
mod schema;
mod synthetic;

pub use build::binary;
pub use drivers::{Real, Replay};
pub use files::{fixture, reference, root};
pub use machine::Machine;
pub use replay::{Call, Effect, Fault, LoggedCall, Stream};
pub use run::{Outcome, Run};
pub use saboteur::Sabotage;
pub use schema::assert_fits_schema;
pub use synthetic::synthetic_gpu;
