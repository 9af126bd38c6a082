//! Self-tests and speeds in words and bars, and the devices that are slower than their like.

mod self_tests;
mod slow;
mod speeds;

pub use self_tests::{test_detail, test_names, test_tally};
pub use slow::{Shortfall, SlowDevice, slow_devices};
pub use speeds::{SpeedBar, bar_percent, figure, speed_bars, speed_text, text_bar};
