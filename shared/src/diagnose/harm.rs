//! Whether ordinary programs meet a driver's crash. The findings and the verdict share this.

use crate::report::{Call, Incident, Report, Subject};

impl Incident {
    /// After the program's work is done, in a query that the device never offered, or in asking for a number's size.
    pub(super) fn is_harmless(&self, report: &Report) -> bool {
        match (&self.call, self.platform, self.device) {
            (Call::Exit, _, _) => true,
            (&Call::Query(key), Some(platform), Some(device)) => {
                let device = report.platforms.get(platform).and_then(|platform| platform.devices.get(device));
                let was_never_offered = device.is_some_and(|device| device.advertises(key) == Some(false));
                was_never_offered || (key.ty.is_one_number() && self.was_answered_with_a_buffer(report))
            }
            _ => false,
        }
    }

    /// After a crash in a query, the collector asks again without first asking for the size. Only that gives a value.
    pub(super) fn was_answered_with_a_buffer(&self, report: &Report) -> bool {
        let Call::Query(key) = self.call else { return false };
        let Some(platform) = self.platform.and_then(|index| report.platforms.get(index)) else { return false };
        match self.device {
            Some(index) => platform.devices.get(index).is_some_and(|device| device.properties.get(key).is_some()),
            None => platform.properties.get(key).is_some(),
        }
    }
}
