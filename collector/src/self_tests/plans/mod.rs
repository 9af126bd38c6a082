//! One function for each test, which plans its steps and works out on the host what they must give.

pub mod accuracy;
pub mod arithmetic;
pub mod atomics;
pub mod groups;
pub mod images;
pub mod language;
pub mod memory;
pub mod sub_groups;
