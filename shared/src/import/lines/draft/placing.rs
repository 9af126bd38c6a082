//! Decides which platform or device a property belongs to. No line says so, and indentation rarely survives.

use super::Draft;
use crate::catalogue::Key::{self, *};
use crate::catalogue::Scope;
use crate::report::{Failure, Platform, SourceFormat, Value};

impl<'a> Draft<'a> {
    pub(super) fn record(&mut self, key: Key, outcome: Result<Value, Failure>) {
        if !self.keys.contains(&key) {
            self.keys.push(key);
        }
        match (key, outcome) {
            (CL_PLATFORM_NAME, Ok(name)) if self.is(SourceFormat::ClinfoList) => {
                self.machine.listing().properties.insert(key, name);
            }
            (CL_PLATFORM_NAME, Ok(name)) if !self.description_awaits_name() => {
                self.place_lone_name();
                (self.unplaced_name, self.machine.last_key) = (Some(name), None);
            }
            (_, outcome) => {
                match key.scope() {
                    Scope::Platform => self.turn_to_description(key),
                    Scope::Device => self.turn_to_device(key, outcome.as_ref().ok()),
                }
                self.machine.record(key, outcome);
            }
        }
        self.after_gap = false;
    }

    fn turn_to_description(&mut self, key: Key) {
        let is_first = key == CL_PLATFORM_PROFILE && self.is(SourceFormat::AmdClinfo);
        let is_repeated = self.machine.descriptions.last().is_some_and(|last| last.properties.get(key).is_some());
        if self.unplaced_name.is_some() || is_first || is_repeated {
            self.start_description();
        }
    }

    fn turn_to_device(&mut self, key: Key, value: Option<&Value>) {
        if self.unplaced_name.is_some() {
            self.start_listing();
        }
        if self.is_next_device(key, value) {
            self.machine.add_device();
        }
    }

    /// `clinfo -a` prints one property twice, so a repeat counts only when it differs.
    pub(super) fn is_next_device(&self, key: Key, value: Option<&Value>) -> bool {
        let first = if self.is(SourceFormat::AmdClinfo) { CL_DEVICE_TYPE } else { CL_DEVICE_NAME };
        self.machine.listed().last().is_some_and(|device| match device.properties.get(key) {
            _ if key == first => !device.properties.is_empty() || !device.errors.is_empty(),
            Some(earlier) => self.after_gap || value.is_some_and(|value| value != earlier),
            None => false,
        })
    }

    /// AMD's clinfo names a platform after its profile and version.
    fn description_awaits_name(&self) -> bool {
        let from_name_on = [CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_EXTENSIONS];
        let is_begun = |platform: &Platform| from_name_on.iter().all(|&key| platform.properties.get(key).is_none());
        self.is(SourceFormat::AmdClinfo) && self.machine.descriptions.last().is_some_and(is_begun)
    }

    fn start_description(&mut self) {
        self.machine.add_description(self.unplaced_name.take());
    }

    pub(super) fn start_listing(&mut self) -> &mut Platform {
        self.machine.add_listing(self.unplaced_name.take());
        self.machine.listing()
    }

    pub(super) fn start_numbered_listing(&mut self, index: usize) {
        if index != self.machine.listings.len() {
            self.machine.mark_incomplete("The list lacks some platforms.");
        }
        self.start_listing();
    }

    /// Places a platform's name after which nothing followed.
    pub(super) fn place_lone_name(&mut self) {
        let lacks_descriptions = self.announced_platforms.is_some_and(|count| self.machine.descriptions.len() < count);
        match self.unplaced_name {
            Some(_) if lacks_descriptions && self.machine.listings.is_empty() => self.start_description(),
            Some(_) => drop(self.start_listing()),
            None => {}
        }
    }

    /// With `--prop`, only the tags tell devices apart.
    pub(super) fn follow_tag(&mut self, platform: &'a str, device: &'a str) {
        let last = self.tag.replace((platform, device));
        if device == "*" || last == self.tag {
            return;
        }
        if last.is_none_or(|last| last.0 != platform) || self.unplaced_name.is_some() {
            self.start_listing();
        }
        self.machine.add_device();
    }
}
