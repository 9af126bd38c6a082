//! What the layer and `clreport` tell each other. Both compile these files, so the two ends always agree.

// Each end uses only its own half.
#![allow(dead_code)]

pub mod codec;
pub mod events;
pub mod journal;
mod mapping;
pub mod settings;

/// The files that lie beside the layer's library.
pub const JOURNAL_FILE: &str = "journal";
pub const SETTINGS_FILE: &str = "settings";
