//! How much one file may hold. A few bytes can stand for each of these things, and each takes hundreds in memory.

use super::error::ImportError;

pub const REPORTS: Limit = Limit { most: 20_000, of: "reports" };
pub const DEVICES: Limit = Limit { most: 100_000, of: "platforms and devices" };
pub const OBJECTS: Limit = Limit { most: 2_000_000, of: "JSON objects" };
pub const LINES: Limit = Limit { most: 3_000_000, of: "lines" };

pub struct Limit {
    pub most: usize,
    of: &'static str,
}

impl Limit {
    pub fn check(&self, count: usize) -> Result<(), ImportError> {
        if count > self.most {
            return Err(ImportError::TooMany { most: self.most, of: self.of });
        }
        Ok(())
    }
}
