//! Values in the words and units that people read.

mod capture;
mod escape;
mod lists;
pub mod machine;
mod natural;
mod path;
mod process;
mod quantity;
mod self_tests;
mod speeds;
mod value;
mod wrap;

pub use capture::{capture_lines, launch_count, launch_sizes, why_left_out};
pub use escape::printable;
pub use lists::{and_more, first_few, listed, listed_up_to, shortened};
pub use natural::NaturalKey;
pub use path::file_name;
pub use quantity::{counted, grouped, quantity, ratio};
pub use self_tests::{test_detail, test_names, test_tally};
pub use speeds::{SpeedBar, bar_percent, figure, speed_bars, speed_text, text_bar};
pub use value::{Readable, exact, readable};
pub use wrap::{wrap, wrap_prose};
