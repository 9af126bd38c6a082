//! Judges what was read: whether it is a report at all, and whether it is whole.

use super::Draft;
use crate::catalogue::Key;
use crate::import::machine::{CUT_OFF, Machine};
use crate::import::messages;
use crate::import::paste::Line;
use crate::report::SourceFormat::{AmdClinfo, Clinfo, ClinfoList, ClinfoRaw};
use crate::report::{Call, Device, NullCall, Platform, Report, RequestedType, Subject};

const LAST_NULL_CALL: Call = Call::Null(NullCall::ContextFromType(RequestedType::All));

impl Draft<'_> {
    /// `trailing` are the lines after its last entry. `None` if what was read is no report.
    pub fn finish(mut self, trailing: &[Line]) -> Option<Report> {
        let is_own = |line: &&Line| line.is_entry || line.indent() > 0 && self.looks_like_property(line.trimmed());
        let own = trailing.iter().take_while(|line| !self.is_past_devices && !line.open && is_own(line)).count();
        self.take_strays(&trailing[..own]);
        self.place_lone_name();
        self.drop_echoes();
        let is_abridged =
            !self.is_past_devices && trailing.first().is_some_and(|line| messages::is_elision(&line.text));
        if is_abridged || !self.is(ClinfoList) && !self.reaches_its_end() {
            self.machine.mark_incomplete(CUT_OFF);
        }
        if !self.has_first_line() && !self.is(ClinfoList) {
            self.machine.lose_start();
        }
        let is_mostly_read = self.machine.report.source.unread.len() <= self.entries;
        (is_mostly_read && self.says_enough()).then(|| self.machine.finish(&trailing[own..]))
    }

    fn has_first_line(&self) -> bool {
        self.announced_platforms.is_some() || self.machine.report.platform_error.is_some()
    }

    /// After `grep`, the names in the NULL platform section look like more platforms and devices.
    fn drop_echoes(&mut self) {
        let is_bare = |device: &Device| device.properties.iter().count() == 1 && device.name().is_some();
        let is_echo = |listing: &&Platform| {
            listing.announced_devices.is_none() && !listing.devices.is_empty() && listing.devices.iter().all(is_bare)
        };
        if self.is(Clinfo) {
            let Machine { listings, descriptions, .. } = &mut self.machine;
            let echoes = listings.iter().skip(descriptions.len().max(1)).rev().take_while(is_echo).count();
            listings.truncate(listings.len() - echoes);
        }
    }

    fn reaches_its_end(&self) -> bool {
        let Machine { report, descriptions, listings, .. } = &self.machine;
        if report.platform_error.is_some() {
            return true;
        }
        let last_call = report.null_platform.last().filter(|last| last.call == LAST_NULL_CALL);
        let has_last_call = last_call.is_some_and(|last| last.error.is_some() || !last.devices.is_empty());
        let needs_last_call = self.is(Clinfo) && self.announced_platforms != Some(0);
        let loader = report.loader.as_ref().filter(|loader| loader.name.is_some());
        (has_last_call || !needs_last_call)
            && loader.is_none_or(|loader| loader.declared_opencl.is_some())
            && self.announced_platforms.is_none_or(|count| descriptions.len() >= count)
            && listings.iter().all(|listing| listing.announced_devices.is_some())
            && self.machine.is_all_listed()
            && self.machine.are_devices_whole()
    }

    /// The less a format's lines stand out from other programs' and from prose, the more of them it takes.
    fn says_enough(&self) -> bool {
        match self.machine.report.source.format {
            ClinfoList => self.machine.listings.iter().any(|listing| listing.name().is_some()),
            ClinfoRaw => self.has_first_line() || self.keys.len() >= if self.tag.is_some() { 1 } else { 5 },
            // Many programs count platforms in these words, but only AMD's goes on with a profile.
            AmdClinfo => {
                let has_none = self.announced_platforms == Some(0) || self.machine.report.platform_error.is_some();
                let starts_alike = self.has_first_line() && self.keys.first() == Some(&Key::CL_PLATFORM_PROFILE);
                has_none || starts_alike || self.keys.len() >= 12
            }
            _ => self.has_first_line() || self.keys.len() >= 3,
        }
    }
}
