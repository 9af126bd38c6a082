//! Both clinfos describe every platform, and then list each one again with its devices. This joins the two.

use super::paste::Line;
use super::{DEVICES, messages};
use crate::catalogue::{Key, Scope};
use crate::report::{
    Call, Device, Failure, Incident, Loader, Platform, Probe, ProbeFailure, ProbeStep, Report, SourceFormat, Subject,
    UnreadLine, Value, Version,
};

pub const CUT_OFF: &str = "The report is cut off, so platforms, devices or properties may be missing.";

const BUILD_PROGRAM_FAILURE: Failure = Failure::Error(-11);

/// How far a platform's namesake is looked for, so that a huge file takes no longer than its size.
const SEARCHED_PLATFORMS: usize = 64;

/// A report in the making.
#[derive(Default)]
pub struct Machine {
    /// Without its platforms.
    pub report: Report,
    /// The platforms with their properties.
    pub descriptions: Vec<Platform>,
    /// The platforms with their devices, and at most their names.
    pub listings: Vec<Platform>,
    /// Devices now go among the offline ones.
    pub offline: bool,
    /// When the start is cut off, how many platforms are known to have lost their description with it.
    lost_descriptions: Option<usize>,
    /// The last property of the last device, while that device is unfinished.
    pub last_key: Option<Key>,
    /// How many descriptions, listings and devices were added.
    size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoaderField {
    Name,
    Vendor,
    Version,
    DeclaredOpencl,
    SupportedOpencl,
}

impl Machine {
    pub fn new(format: SourceFormat) -> Self {
        let mut machine = Self::default();
        machine.report.source.format = format;
        machine
    }

    pub fn warn(&mut self, warning: &str) {
        let warnings = &mut self.report.source.warnings;
        if !warnings.iter().rev().take(20).any(|earlier| earlier == warning) {
            warnings.push(warning.into());
        }
    }

    pub fn mark_incomplete(&mut self, warning: &str) {
        self.report.source.incomplete = true;
        self.warn(warning);
    }

    /// Notes that the report lacks its start. Only its end then shows which platform a nameless description is of.
    pub fn lose_start(&mut self) {
        let has_end = !self.report.null_platform.is_empty() || self.report.loader.is_some();
        self.mark_incomplete("The report lacks its first lines.");
        let described = self.descriptions.len();
        if !has_end && !self.listings.is_empty() {
            self.descriptions.retain(|platform| platform.name().is_some());
        }
        self.lost_descriptions = Some(described - self.descriptions.len());
    }

    pub fn keep_unread(&mut self, line: usize, text: &str) {
        self.report.source.unread.push(UnreadLine { line, text: text.into(), ..UnreadLine::default() });
    }

    pub fn add_description(&mut self, name: Option<Value>) {
        if self.has_room() {
            self.descriptions.push(named_platform(name));
        }
    }

    pub fn add_device(&mut self) {
        if self.has_room() {
            self.devices().push(Device::default());
        }
    }

    /// Stops growing once the report is sure to be refused, though each platform is counted twice.
    fn has_room(&mut self) -> bool {
        self.size += 1;
        self.size <= 2 * (DEVICES.most + 1)
    }

    pub fn add_listing(&mut self, name: Option<Value>) {
        if self.has_room() {
            self.listings.push(named_platform(name));
        }
        (self.offline, self.last_key) = (false, None);
    }

    pub fn listing(&mut self) -> &mut Platform {
        last_or_new(&mut self.listings)
    }

    /// The devices of the last listing so far.
    pub fn listed(&self) -> &[Device] {
        self.listings
            .last()
            .map_or(&[], |listing| if self.offline { &listing.offline_devices } else { &listing.devices })
    }

    fn devices(&mut self) -> &mut Vec<Device> {
        let offline = self.offline;
        let listing = self.listing();
        if offline { &mut listing.offline_devices } else { &mut listing.devices }
    }

    fn device(&mut self) -> &mut Device {
        last_or_new(self.devices())
    }

    /// Records a property of the last platform that was described, or of the last device.
    pub fn record(&mut self, key: Key, outcome: Result<Value, Failure>) {
        let (properties, errors) = if key.scope() == Scope::Platform {
            let platform = last_or_new(&mut self.descriptions);
            (&mut platform.properties, &mut platform.errors)
        } else {
            self.last_key = Some(key);
            let device = self.device();
            (&mut device.properties, &mut device.errors)
        };
        match outcome {
            Ok(value) => properties.insert(key, value),
            Err(failure) => errors.insert(key, failure),
        }
    }

    /// clinfo prints a log only when the build fails, and then forgets that failure and reports the next.
    pub fn record_probe(&mut self, outcome: Result<u64, ProbeFailure>, build_log: Option<String>) {
        let unbuilt = ProbeFailure { step: ProbeStep::Build, error: BUILD_PROGRAM_FAILURE, ..ProbeFailure::default() };
        self.device().probe = Some(Probe {
            work_group_multiple: outcome.as_ref().ok().copied(),
            failure: outcome.err().map(|failure| if build_log.is_some() { unbuilt } else { failure }),
            build_log: build_log.filter(|log| !log.is_empty()),
            ..Probe::default()
        });
    }

    pub fn record_loader(&mut self, field: LoaderField, text: &str) {
        let loader = self.report.loader.get_or_insert_with(Loader::default);
        let value = Some(text.to_owned());
        match field {
            LoaderField::Name => loader.name = value,
            LoaderField::Vendor => loader.vendor = value,
            LoaderField::Version => loader.version = value,
            LoaderField::DeclaredOpencl => loader.declared_opencl = value,
            LoaderField::SupportedOpencl => loader.supported_opencl = Version::parse(text),
        }
    }

    /// Whether every platform has its listing, and every listing its devices.
    pub fn is_all_listed(&self) -> bool {
        let is_full = |listing: &Platform| listing.announced_devices.is_none_or(|count| listing.devices.len() >= count);
        self.listings.len() == self.descriptions.len() && self.listings.iter().all(is_full)
    }

    /// Whether every device has the properties that come last.
    pub fn are_devices_whole(&self) -> bool {
        let is_whole = |device: &Device| {
            let has = |key| device.properties.get(key).is_some() || device.errors.get(key).is_some();
            let has_versions = device.properties.get(Key::CL_DEVICE_NUMERIC_VERSION).is_some();
            has(Key::CL_DEVICE_EXTENSIONS) && (!has_versions || has(Key::CL_DEVICE_EXTENSIONS_WITH_VERSION))
        };
        self.listings.iter().flat_map(|listing| &listing.devices).all(is_whole)
    }

    /// `trailing` are the lines after the report's last, which may tell of a crash.
    pub fn finish(mut self, trailing: &[Line]) -> Report {
        let ending = messages::keep_trailing(&mut self.report, trailing);
        let last_listed = self.join();
        if let Some(failure) = ending {
            self.record_ending(failure, last_listed);
        }
        for platform in &mut self.report.platforms {
            platform.announced_devices.take_if(|count| platform.devices.len() >= *count);
            platform.devices.iter_mut().for_each(forget_leftover_luid);
        }
        self.report
    }

    fn record_ending(&mut self, failure: Failure, platform: Option<usize>) {
        let mut incident = Incident { failure, ..Incident::default() };
        incident.call = match self.last_key {
            _ if !self.report.source.incomplete => Call::Exit,
            Some(key) => {
                let devices = platform.map(|index| self.report.platforms[index].devices.len());
                (incident.platform, incident.device) = (platform, devices.and_then(|count| count.checked_sub(1)));
                Call::After(key.to_string())
            }
            None => Call::Unnamed,
        };
        self.report.incidents.push(incident);
    }

    /// Moves the platforms into the report, and returns where the last listing went.
    fn join(&mut self) -> Option<usize> {
        let undescribed = self.alignment();
        let platforms = &mut self.report.platforms;
        platforms.resize_with(undescribed.unwrap_or(0), Platform::default);
        platforms.append(&mut self.descriptions);
        let mut last = None;
        for listing in self.listings.drain(..) {
            let next = last.map_or(0, |last| last + 1);
            let is_namesake = |place: &usize| same_name(&platforms[*place], &listing) == Some(true);
            let namesake = || (next..platforms.len()).take(SEARCHED_PLATFORMS).find(is_namesake);
            let place = if undescribed.is_some() { next } else { namesake().unwrap_or(platforms.len()) };
            platforms.resize_with(platforms.len().max(place + 1), Platform::default);
            absorb(&mut platforms[place], listing);
            last = Some(place);
        }
        last
    }

    /// How many listings precede the first description, as they do when the start is cut off.
    /// `None` if the two are not in step, because somebody left parts out.
    fn alignment(&self) -> Option<usize> {
        let surplus = self.listings.len().checked_sub(self.descriptions.len());
        let needs_no_name = surplus.is_some() || self.report.source.format == SourceFormat::ClinfoJson;
        let agree = |(described, listed): (&Platform, &Platform)| {
            same_name(described, listed).unwrap_or(needs_no_name || described.name().is_none())
        };
        let is_in_step = |offset: &usize| self.descriptions.iter().zip(&self.listings[*offset..]).all(agree);
        let Some(lost) = self.lost_descriptions else { return surplus.into_iter().chain([0]).find(is_in_step) };
        let from_end = surplus.filter(|&surplus| surplus >= lost);
        let overlapping = (lost..self.listings.len()).take(SEARCHED_PLATFORMS);
        // With no overlap, either the listings all come first or the first ones were left out.
        let is_described =
            |listing| self.descriptions.iter().skip(1).any(|described| same_name(described, listing) == Some(true));
        let beyond = (lost > 0 || !self.listings.first().is_some_and(is_described)).then_some(self.listings.len());
        from_end.into_iter().chain(overlapping).find(is_in_step).or(beyond)
    }
}

fn named_platform(name: Option<Value>) -> Platform {
    let mut platform = Platform::default();
    name.into_iter().for_each(|name| platform.properties.insert(Key::CL_PLATFORM_NAME, name));
    platform
}

fn absorb(platform: &mut Platform, mut listing: Platform) {
    if let Some(name) = listing.properties.remove(Key::CL_PLATFORM_NAME).filter(|_| platform.name().is_none()) {
        platform.properties.insert(Key::CL_PLATFORM_NAME, name);
    }
    platform.device_error = platform.device_error.take().or(listing.device_error);
    platform.announced_devices = listing.announced_devices;
    (platform.devices, platform.offline_devices) = (listing.devices, listing.offline_devices);
}

/// Without a valid LUID, the tools print whatever their buffer held.
pub fn forget_leftover_luid(device: &mut Device) {
    if device.boolean(Key::CL_DEVICE_LUID_VALID) != Some(true) {
        device.properties.remove(Key::CL_DEVICE_LUID);
    }
}

fn same_name(left: &Platform, right: &Platform) -> Option<bool> {
    Some(left.name()?.split_whitespace().eq(right.name()?.split_whitespace()))
}

fn last_or_new<T: Default>(items: &mut Vec<T>) -> &mut T {
    let last = items.len().max(1) - 1;
    items.resize_with(last + 1, T::default);
    &mut items[last]
}
