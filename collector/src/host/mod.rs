//! Gathers evidence about this machine without loading a driver.

use shared::report::Host;

pub fn gather() -> Host {
    Host::default()
}
