//! Values in the words and units that people read.

mod escape;
mod natural;
mod quantity;
mod value;
mod wrap;

pub use escape::printable;
pub use natural::NaturalKey;
pub use quantity::{counted, grouped, quantity, ratio};
pub use value::{Readable, exact, readable};
pub use wrap::{wrap, wrap_prose};
