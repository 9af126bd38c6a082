//! The output of the `clinfo` program.

pub mod layout;
