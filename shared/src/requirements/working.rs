//! The requirement that goes without saying: that nothing keeps programs from the device.

use super::{Outcome, Unmet};
use crate::diagnose::verdict::Standing;
use crate::report::{DeviceRef, SourceFormat};

/// Stands where a written requirement would.
const REQUIREMENT: &str = "a device that works";

pub(super) fn obstacle(at: DeviceRef) -> Option<Unmet> {
    let is_cut_dump = at.report.source.format == SourceFormat::Clreport && at.report.source.incomplete;
    let (outcome, actual) = match Standing::of(at) {
        Standing::Broken(evidence) => (Outcome::Fails, evidence),
        Standing::Suspect(evidence) => (Outcome::Unknown, evidence),
        _ if is_cut_dump => (Outcome::Unknown, "the dump is cut off, and may have lost a crash with its end".into()),
        Standing::Flawed(_) | Standing::Listed | Standing::RanKernel => return None,
    };
    Some(Unmet { requirement: REQUIREMENT.into(), outcome, actual, reason: None })
}
