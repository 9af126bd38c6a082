//! The steps that fixes are made of, worded for the machine that a report describes.

pub mod drivers;
pub mod entries;
pub mod packages;
pub mod variables;
