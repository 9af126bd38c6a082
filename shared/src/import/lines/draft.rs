//! Builds one report from the facts of its lines.

use super::{Fact, cuts};
use crate::catalogue::{Key, Scope};
use crate::import::machine::{LoaderField, Machine};
use crate::import::messages;
use crate::import::paste::{Line, has_gap};
use crate::report::{Device, Failure, Platform, Report, SourceFormat, Subject, Value, Version};

const LAST_NULL_CALL: &str = "clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL)";
const DEVICE_NOT_FOUND: Failure = Failure::Error(-1);

#[derive(Default)]
pub struct Draft<'a> {
    machine: Machine,
    announced: Option<usize>,
    /// A platform's name starts either its description or its listing, and only the next line shows which.
    name: Option<Value>,
    tag: Option<(&'a str, &'a str)>,
    in_trailer: bool,
    /// Lines were left out since the last property.
    after_gap: bool,
    build_log: Option<String>,
    entries: usize,
    aligned_entries: usize,
    /// The first few different properties. Too few of them are a quotation or a lookalike.
    keys: Vec<Key>,
}

impl<'a> Draft<'a> {
    pub fn new(format: &SourceFormat) -> Self {
        Self { machine: Machine::new(format.clone()), ..Self::default() }
    }

    pub fn report(&mut self) -> &mut Report {
        &mut self.machine.report
    }

    /// Whether these facts belong to another report, which lacks its first line.
    pub fn is_ended_by(&mut self, facts: &[Fact]) -> bool {
        let Some(&(Fact::Property(key, _) | Fact::Failed(key, _))) = facts.first() else { return false };
        if matches!(key, Key::CL_PLATFORM_NAME | Key::CL_DEVICE_NAME) && self.expects_name(key) {
            return false;
        }
        match key.scope() {
            _ if self.in_trailer => true,
            Scope::Platform => key != Key::CL_PLATFORM_NAME && !self.machine.listings.is_empty(),
            Scope::Device => {
                let is_full = |listing: &Platform| listing.announced_devices == Some(listing.devices.len());
                let has_no_room = self.machine.listings.last().is_some_and(is_full) && !self.machine.offline;
                has_no_room && self.name.is_none() && self.starts_device(key, facts.first())
            }
        }
    }

    pub fn take(&mut self, line: &Line, facts: Vec<Fact<'a>>) {
        self.entries += 1;
        self.aligned_entries += usize::from(has_gap(line.trimmed()));
        let is_suspect = cuts::is_suspect(line);
        for fact in facts {
            if self.is_whole(line, is_suspect, &fact) {
                self.apply(line, fact);
            } else {
                self.drop_cut(line, &fact);
            }
        }
        self.build_log = None;
    }

    /// Sorts the lines between two entries.
    pub fn take_strays(&mut self, lines: &[Line]) {
        for line in lines {
            let text = line.trimmed();
            if let Some(log) = &mut self.build_log {
                log.extend([if log.is_empty() { "" } else { "\n" }, &line.text]);
            } else if text == messages::BUILD_LOG_HEADING {
                self.build_log = Some(String::new());
            } else if messages::is_elision(text) {
                self.apply(line, Fact::Gap);
            } else if self.looks_like_property(line) {
                self.machine.keep_unread(line.number, text);
            } else if messages::is_output(text) {
                self.machine.report.output.push(text.into());
            }
        }
    }

    /// `None` if what was read is no report.
    pub fn finish(mut self, trailing: &[Line]) -> Option<Report> {
        let is_own =
            |line: &&Line| !line.open && (line.is_entry || self.looks_like_property(line) && line.indent() > 0);
        let own = if self.in_trailer { 0 } else { trailing.iter().take_while(is_own).count() };
        self.take_strays(&trailing[..own]);
        self.place_last_name();
        self.drop_repeated_names();
        let is_cut_short = trailing.first().is_some_and(|line| messages::is_elision(line.trimmed()));
        let ends_early = !self.drop_cut_last_value() | !self.reaches_its_end() | (is_cut_short && !self.in_trailer);
        if ends_early {
            self.machine.mark_incomplete("The report is cut off, so platforms, devices or properties may be missing.");
        }
        if self.announced.is_none()
            && self.machine.report.platform_error.is_none()
            && !self.is(SourceFormat::ClinfoList)
        {
            self.machine.mark_incomplete("The report lacks its first lines.");
            self.machine.lacks_start = true;
            // Cut at both ends, nothing shows which platform a nameless description belongs to.
            if !self.in_trailer && !self.machine.listings.is_empty() {
                self.machine.descriptions.retain(|platform| platform.name().is_some());
            }
        }
        self.is_report().then(|| self.machine.finish(&trailing[own..]))
    }

    fn is(&self, format: SourceFormat) -> bool {
        self.machine.report.source.format == format
    }

    fn is_whole(&mut self, line: &Line, is_suspect: bool, fact: &Fact) -> bool {
        let devices = self.machine.listings.last().map_or(&[][..], |listing| &listing.devices);
        match fact {
            Fact::PerhapsCut(key, value) => cuts::is_vouched_for(devices, line, *key, value),
            _ if !is_suspect => true,
            Fact::Property(key, value) => {
                cuts::is_plainly_whole(line, *key, value) || cuts::is_vouched_for(devices, line, *key, value)
            }
            Fact::PlatformCount(count) | Fact::DeviceCount(count) => *count == 0,
            Fact::KernelMultiple(outcome) => outcome.is_err(),
            Fact::Loader(field, text) => *field == LoaderField::DeclaredOpencl && Version::of_opencl(text).is_some(),
            Fact::Null(attempt) => attempt.platform.is_none(),
            _ => true,
        }
    }

    fn drop_cut(&mut self, line: &Line, fact: &Fact) {
        if matches!(fact, Fact::DeviceCount(_)) {
            self.start_listing();
        }
        let advice = if line.open { "; if it is whole, end the file with a line break" } else { "" };
        self.machine
            .mark_incomplete(&format!("Line {} may be cut short, so its value is left out{advice}.", line.number));
        self.machine.keep_unread(line.number, line.trimmed());
    }

    fn apply(&mut self, line: &Line, fact: Fact<'a>) {
        match fact {
            Fact::PlatformCount(count) => self.announced = Some(count),
            Fact::DeviceCount(count) => self.start_listing().announced_devices = Some(count),
            Fact::OfflineDevices => self.machine.offline = true,
            Fact::Tag(platform, device) => self.follow_tag(platform, device),
            Fact::NextPlatform(index) => {
                if index != self.machine.listings.len() {
                    self.machine.mark_incomplete("The list lacks some platforms.");
                }
                self.machine.add_listing(None);
            }
            Fact::NextDevice => self.machine.devices().push(Device::default()),
            Fact::Property(key, Value::Text(name)) if self.expects_name(key) => self.name_in_trailer(key, name),
            Fact::Property(key, value) | Fact::PerhapsCut(key, value) => self.record(key, Ok(value)),
            Fact::Failed(key, failure) => self.record(key, Err(failure)),
            Fact::KernelMultiple(outcome) => self.machine.record_probe(outcome, self.build_log.take()),
            Fact::Trailer => (self.in_trailer, self.machine.last_key) = (true, None),
            Fact::Null(attempt) => self.machine.report.null_platform.push(attempt),
            Fact::Loader(field, text) => self.machine.record_loader(field, text),
            Fact::NoPlatforms(failure) => self.machine.report.platform_error = Some(failure),
            Fact::NoDevices(failure) => self.fail_to_list(line, failure),
            Fact::Gap => {
                self.after_gap = true;
                self.machine.mark_incomplete(&format!("Lines are missing near line {}.", line.number));
            }
            Fact::Warning(warning) => self.machine.warn(warning),
        }
    }

    fn record(&mut self, key: Key, outcome: Result<Value, Failure>) {
        if self.keys.len() < 16 && !self.keys.contains(&key) {
            self.keys.push(key);
        }
        match (key, outcome) {
            (Key::CL_PLATFORM_NAME, Ok(name)) if self.is(SourceFormat::ClinfoList) => {
                self.machine.listing().properties.insert(key, name);
            }
            (Key::CL_PLATFORM_NAME, Ok(name)) if !self.awaits_name() => {
                self.place_last_name();
                (self.name, self.machine.last_key) = (Some(name), None);
            }
            (_, outcome) => {
                self.make_room(key, outcome.as_ref().ok());
                self.machine.record(key, outcome);
            }
        }
        self.after_gap = false;
    }

    /// Starts the next platform or device, if that is what the property belongs to.
    fn make_room(&mut self, key: Key, value: Option<&Value>) {
        if key.scope() == Scope::Platform {
            let is_repeated = self.machine.descriptions.last().is_some_and(|last| last.properties.get(key).is_some());
            let is_first = key == Key::CL_PLATFORM_PROFILE && self.is(SourceFormat::AmdClinfo);
if self.name.is_some() || is_repeated || is_first {
                self.describe_platform();
            }
            return;
        }
        if self.name.is_some() {
            self.start_listing();
        }
        if self.is_next_device(key, value) {
            self.machine.devices().push(Device::default());
        }
    }

    fn starts_device(&mut self, key: Key, fact: Option<&Fact>) -> bool {
        let value = if let Some(Fact::Property(_, value)) = fact { Some(value) } else { None };
        self.machine.devices().is_empty() || self.is_next_device(key, value)
    }

    /// `clinfo -a` prints one property twice, so a repeat counts only when it differs.
    fn is_next_device(&mut self, key: Key, value: Option<&Value>) -> bool {
        let first = if self.is(SourceFormat::AmdClinfo) { Key::CL_DEVICE_TYPE } else { Key::CL_DEVICE_NAME };
        let after_gap = self.after_gap;
        self.machine.devices().last().is_some_and(|device| match device.properties.get(key) {
            _ if key == first => !device.properties.is_empty() || !device.errors.is_empty(),
            Some(earlier) => after_gap || value.is_some_and(|value| value != earlier),
            None => false,
        })
    }

    /// AMD's clinfo names a platform after its profile and version.
    fn awaits_name(&self) -> bool {
        let is_nameless = |platform: &Platform| {
            [Key::CL_PLATFORM_NAME, Key::CL_PLATFORM_VENDOR, Key::CL_PLATFORM_EXTENSIONS]
                .iter()
                .all(|&key| platform.properties.get(key).is_none())
        };
        self.is(SourceFormat::AmdClinfo) && self.machine.descriptions.last().is_some_and(is_nameless)
    }

    fn describe_platform(&mut self) {
        let properties = self.name.take().into_iter().map(|name| (Key::CL_PLATFORM_NAME, name)).collect();
        self.machine.descriptions.push(Platform { properties, ..Platform::default() });
    }

    fn start_listing(&mut self) -> &mut Platform {
        self.machine.add_listing(self.name.take());
        self.machine.last_key = None;
        self.machine.listing()
    }

    /// Places a platform's name after which nothing followed.
    fn place_last_name(&mut self) {
        let Machine { descriptions, listings, .. } = &self.machine;
        let is_undescribed = listings.is_empty() && self.announced.is_some_and(|count| descriptions.len() < count);
        match self.name {
            Some(_) if is_undescribed => self.describe_platform(),
            Some(_) => drop(self.start_listing()),
            None => {}
        }
    }

    /// With `--prop`, only the tags tell devices apart.
    fn follow_tag(&mut self, platform: &'a str, device: &'a str) {
        match self.tag.replace((platform, device)) {
            _ if device == "*" => {}
            Some(last) if last == (platform, device) => {}
            last => {
                if last.is_none_or(|last| last.0 != platform) || self.name.is_some() {
                    self.start_listing();
                }
                self.machine.devices().push(Device::default());
            }
        }
    }

    fn fail_to_list(&mut self, line: &Line, failure: Failure) {
        self.machine.report.output.push(line.trimmed().into());
        match self.machine.descriptions.last_mut() {
            Some(platform) if self.name.is_none() => platform.device_error = Some(failure),
            // AMD's clinfo gives up on a platform that merely has no device.
            _ => self.start_listing().device_error = Some(failure).filter(|failure| *failure != DEVICE_NOT_FOUND),
        }
    }

    /// A context made without a platform is followed by the names of its platform and its devices.
    fn expects_name(&self, key: Key) -> bool {
        let Report { null_platform, loader, .. } = &self.machine.report;
        let context = null_platform.last().filter(|last| last.error.is_none() && last.call.contains("FromType"));
        let fits = |attempt: &crate::report::NullAttempt| match key {
            Key::CL_PLATFORM_NAME => attempt.platform.is_none(),
            _ => key == Key::CL_DEVICE_NAME,
        };
        loader.is_none() && context.is_some_and(fits)
    }

    fn name_in_trailer(&mut self, key: Key, name: String) {
        let Some(attempt) = self.machine.report.null_platform.last_mut() else { return };
        if key == Key::CL_PLATFORM_NAME { attempt.platform = Some(name) } else { attempt.devices.push(name) }
    }

    fn looks_like_property(&self, line: &Line) -> bool {
        let text = line.trimmed();
        let label = text.split("  ").flat_map(|part| part.split('\t')).next().unwrap_or_default();
        let is_label = label.starts_with(char::is_alphabetic) && !messages::is_message(label);
        let has_colon = self.is(SourceFormat::AmdClinfo);
        let is_collapsed = self.aligned_entries * 2 < self.entries;
        line.is_entry
            || is_label
                && match has_gap(text) {
                    true => label.ends_with(':') == has_colon,
                    false => {
                        is_collapsed
                            && text.starts_with(char::is_uppercase)
                            && text.contains(':') == has_colon
                            && !text.ends_with(['.', '!', '?'])
                    }
                }
    }

    /// After `grep`, the names in the NULL platform section look like more platforms and devices.
    fn drop_repeated_names(&mut self) {
        let is_bare = |device: &Device| device.properties.iter().count() == 1 && device.name().is_some();
        let is_echo =
            |listing: &mut Platform| listing.announced_devices.is_none() && listing.devices.iter().all(is_bare);
        while self.is(SourceFormat::Clinfo)
            && self.machine.listings.len() > self.machine.descriptions.len().max(1)
            && self.machine.listings.pop_if(|listing| !listing.devices.is_empty() && is_echo(listing)).is_some()
        {
        }
    }

    /// Whether the last value stands.
    fn drop_cut_last_value(&mut self) -> bool {
        let Some(key) = self.machine.last_key else { return true };
        let device = self.machine.listings.last_mut().and_then(|listing| listing.devices.last_mut());
        device
            .filter(|device| cuts::is_visibly_cut(device, key))
            .and_then(|device| device.properties.remove(key))
            .is_none()
    }

    fn reaches_its_end(&self) -> bool {
        let Machine { report, descriptions, .. } = &self.machine;
        if self.is(SourceFormat::ClinfoList) {
            return true;
        }
        let needs_trailer =
            self.is(SourceFormat::Clinfo) && self.announced != Some(0) && report.platform_error.is_none();
        let last_call = report.null_platform.last().filter(|last| last.call == LAST_NULL_CALL);
        let has_trailer = last_call.is_some_and(|last| last.error.is_some() || !last.devices.is_empty());
        let has_whole_loader =
            report.loader.as_ref().is_none_or(|loader| loader.name.is_none() || loader.declared_opencl.is_some());
        let is_all_there =
            self.announced.is_none_or(|count| descriptions.len() >= count) && self.machine.is_all_listed();
        (has_trailer || !needs_trailer) && has_whole_loader && is_all_there && self.machine.are_devices_whole()
    }

    fn is_report(&self) -> bool {
        let Machine { report, listings, .. } = &self.machine;
        let has_first_line = self.announced.is_some() || report.platform_error.is_some();
        let is_mostly_read = report.source.unread.len() <= self.entries;
        is_mostly_read
            && match report.source.format {
                SourceFormat::ClinfoList => listings.iter().any(|listing| listing.name().is_some()),
                SourceFormat::ClinfoRaw => {
                    has_first_line || self.tag.is_some() && !self.keys.is_empty() || self.keys.len() >= 5
                }
                // Many programs print a few labels with colons. Only AMD's starts a platform with its profile.
                SourceFormat::AmdClinfo => {
                    let starts_alike = has_first_line && self.keys.first() == Some(&Key::CL_PLATFORM_PROFILE);
                    starts_alike
                        || self.announced == Some(0)
                        || report.platform_error.is_some()
                        || self.keys.len() >= 12
                }
                _ => has_first_line || self.keys.len() >= 3,
            }
    }
}
