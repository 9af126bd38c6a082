//! Builds one report from the facts of its lines.

mod finishing;
mod placing;

use super::{Fact, cuts};
use crate::catalogue::{Key, Scope};
use crate::import::machine::Machine;
use crate::import::messages;
use crate::import::paste::{Line, has_gap};
use crate::report::{Call, Failure, NullAttempt, Platform, Report, SourceFormat, Value};

const DEVICE_NOT_FOUND: Failure = Failure::Error(-1);

#[derive(Default)]
pub struct Draft<'a> {
    machine: Machine,
    announced_platforms: Option<usize>,
    /// A platform's name starts either its description or its listing, and only the next line shows which.
    unplaced_name: Option<Value>,
    tag: Option<(&'a str, &'a str)>,
    /// The program has printed its last device, or has given up.
    is_past_devices: bool,
    /// Lines were left out since the last property.
    after_gap: bool,
    build_log: Option<String>,
    entries: usize,
    aligned_entries: usize,
    /// The different properties so far. Too few of them are a quotation or a lookalike.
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
    pub fn is_ended_by(&self, facts: &[Fact]) -> bool {
        let (key, value) = match facts.first() {
            Some(Fact::Property(key, value)) => (*key, Some(value)),
            Some(Fact::Failed(key, _)) => (*key, None),
            _ => return false,
        };
        match key.scope() {
            _ if self.is_past_devices => !self.is_name_in_context(key),
            Scope::Platform => key != Key::CL_PLATFORM_NAME && !self.machine.listings.is_empty(),
            Scope::Device => {
                let is_full = |listing: &Platform| listing.announced_devices == Some(listing.devices.len());
                let has_no_room = self.machine.listings.last().is_some_and(is_full) && !self.machine.offline;
                let needs_room = self.machine.listed().is_empty() || self.is_next_device(key, value);
                has_no_room && needs_room && self.unplaced_name.is_none()
            }
        }
    }

    pub fn take(&mut self, line: &Line, facts: Vec<Fact<'a>>) {
        self.entries += 1;
        self.aligned_entries += usize::from(has_gap(line.trimmed()));
        for fact in facts {
            if cuts::is_whole(&fact, line, self.machine.listed()) {
                self.apply(line, fact);
            } else {
                self.leave_out(line);
            }
        }
        self.build_log = None;
    }

    /// Sorts the lines between two entries.
    pub fn take_strays(&mut self, lines: &[Line]) {
        for line in lines {
            let text = line.trimmed();
            if let Some(log) = &mut self.build_log {
                log.extend([if log.is_empty() { "" } else { "\n" }, if log.is_empty() { text } else { &line.text }]);
            } else if text == messages::BUILD_LOG_HEADING {
                self.build_log = Some(String::new());
            } else if messages::is_elision(text) {
                self.apply(line, Fact::Gap);
            } else if line.is_entry || self.looks_like_property(text) {
                self.machine.keep_unread(line.number, text);
            } else if messages::is_worth_keeping(text) {
                self.machine.report.output.push(text.into());
            }
        }
    }

    fn is(&self, format: SourceFormat) -> bool {
        self.machine.report.source.format == format
    }

    fn leave_out(&mut self, line: &Line) {
        let advice = if line.open { "; if it is whole, end the file with a line break" } else { "" };
        let warning = format!("Line {} may be cut short, so its value is left out{advice}.", line.number);
        self.machine.mark_incomplete(&warning);
        self.machine.keep_unread(line.number, line.trimmed());
    }

    fn apply(&mut self, line: &Line, fact: Fact<'a>) {
        match fact {
            Fact::PlatformCount(count) => self.announced_platforms = Some(count),
            Fact::DeviceCount(count) => self.start_listing().announced_devices = Some(count),
            Fact::OfflineDevices => self.machine.offline = true,
            Fact::Tag(platform, device) => self.follow_tag(platform, device),
            Fact::NextPlatform(index) => self.start_numbered_listing(index),
            Fact::NextDevice => self.machine.add_device(),
            Fact::Property(key, Value::Text(name)) if self.is_name_in_context(key) => self.name_in_context(key, name),
            Fact::Property(key, value) | Fact::PerhapsCut(key, value) => self.record(key, Ok(value)),
            Fact::Failed(key, failure) => self.record(key, Err(failure)),
            Fact::KernelMultiple(outcome) => self.machine.record_probe(outcome, self.build_log.take()),
            Fact::PastDevices => (self.is_past_devices, self.machine.last_key) = (true, None),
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

    /// clinfo gives up after a platform's description, and AMD's after the name that starts its listing.
    fn fail_to_list(&mut self, line: &Line, failure: Failure) {
        self.machine.report.output.push(line.trimmed().into());
        match self.machine.descriptions.last_mut() {
            Some(platform) if self.unplaced_name.is_none() => platform.device_error = Some(failure),
            _ => {
                let listing = self.start_listing();
                listing.announced_devices = Some(0);
                listing.device_error = Some(failure).filter(|failure| *failure != DEVICE_NOT_FOUND);
            }
        }
    }

    /// A context made without a platform is followed by the names of its platform and its devices.
    fn is_name_in_context(&self, key: Key) -> bool {
        let Report { null_platform, loader, .. } = &self.machine.report;
        let awaits_it = |attempt: &NullAttempt| {
            let is_context = attempt.error.is_none() && attempt.call.function() == Call::clCreateContextFromType;
            is_context && (key == Key::CL_DEVICE_NAME || key == Key::CL_PLATFORM_NAME && attempt.platform.is_none())
        };
        loader.is_none() && null_platform.last().is_some_and(awaits_it)
    }

    fn name_in_context(&mut self, key: Key, name: String) {
        let Some(attempt) = self.machine.report.null_platform.last_mut() else { return };
        if key == Key::CL_PLATFORM_NAME { attempt.platform = Some(name) } else { attempt.devices.push(name) }
    }

    /// Whether a line has the shape of an entry, though with an unknown label, and not that of a driver's message.
    fn looks_like_property(&self, text: &str) -> bool {
        let label = text.split("  ").flat_map(|part| part.split('\t')).next().unwrap_or_default();
        let takes_colon = self.is(SourceFormat::AmdClinfo);
        if !label.starts_with(|c: char| c.is_ascii_alphabetic()) || messages::is_message(label) {
            return false;
        }
        if has_gap(text) {
            return label.ends_with(':') == takes_colon;
        }
        let is_collapsed = self.aligned_entries * 2 < self.entries;
        let is_sentence = text.ends_with(['.', '!', '?']);
        is_collapsed
            && text.starts_with(|c: char| c.is_ascii_uppercase())
            && text.contains(':') == takes_colon
            && !is_sentence
    }
}
