//! The logic that clreport's command line and viewer share. It does no I/O.
//!
//! This crate is an internal part of clreport and offers no stable API.

pub mod archive;
#[cfg(not(target_arch = "wasm32"))]
pub mod binary;
pub mod catalogue;
pub mod clinfo;
pub mod compare;
pub mod diagnose;
pub mod display;
pub mod evidence;
pub mod export;
pub mod fleet;
pub mod glossary;
pub mod identity;
pub mod import;
pub mod json;
pub mod known_messages;
pub mod measured;
pub mod program;
pub mod report;
pub mod requirements;
pub mod search;
pub mod wire;
pub mod workspace;
