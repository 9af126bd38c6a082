//! Values in the words and units that people read.

mod escape;

pub use escape::printable;
