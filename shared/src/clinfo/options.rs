//! What to print, and so what drivers need to be asked.

use super::layout::{DEVICE_LINES, KERNEL_MULTIPLE, LineLayout, PLATFORM_LINES, When, Wording};
use super::loader;
use crate::catalogue::{Key, Scope};
use crate::report::Position;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub form: Form,
    /// Only the names of platforms and devices.
    pub list: bool,
    pub unoffered: Unoffered,
    pub offline_devices: bool,
    /// Repeat the default platform after the others.
    pub null_platform: bool,
    /// Only these devices, unless it is empty.
    pub devices: Vec<Position>,
    /// Only properties whose raw name contains one of these, unless it is empty.
    pub properties: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Human,
    Raw,
    Json,
}

/// What to show of the properties that a platform or device does not offer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unoffered {
    #[default]
    Nothing,
    Values,
    ValuesAndErrors,
}

impl Options {
    /// The properties that are printed, and those that decide where and whether they are.
    pub fn keys(&self) -> Vec<Key> {
        let lines = PLATFORM_LINES.iter().chain(DEVICE_LINES);
        let mut keys: Vec<Key> = lines.flat_map(|line| self.keys_of(line)).collect();
        if self.shows_platform_names() || self.null_platform {
            keys.push(Key::CL_PLATFORM_NAME);
        }
        if self.form == Form::Raw && !self.list {
            keys.push(Key::CL_PLATFORM_ICD_SUFFIX_KHR);
        }
        if self.offline_devices {
            keys.push(Key::CL_PLATFORM_EXTENSIONS);
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The vector widths among [`Self::keys`]: OpenCL 1.0 lacks some of them, yet its devices often answer.
    pub fn keys_asked_regardless(&self) -> Vec<Key> {
        let widths = DEVICE_LINES.iter().filter(|line| matches!(line.wording, Wording::VectorWidths));
        widths.flat_map(|line| self.keys_of(line)).collect()
    }

    pub fn shows_kernel_multiple(&self) -> bool {
        !self.list && self.matches(KERNEL_MULTIPLE)
    }

    pub fn shows_null_behaviour(&self) -> bool {
        self.is_complete() && self.form == Form::Human
    }

    pub fn shows_loader(&self) -> bool {
        // The JSON form has a member for the loader even when no name of it matches.
        let matched = self.form == Form::Json || loader::CAPTIONS.iter().any(|caption| self.matches(caption.raw));
        self.is_complete() || (!self.properties.is_empty() && matched)
    }

    /// Whether nothing narrows the output. Only then does it have counts and blank lines.
    pub(super) fn is_complete(&self) -> bool {
        !self.list && self.devices.is_empty() && self.properties.is_empty()
    }

    /// Whether each platform's devices come under its name.
    pub(super) fn shows_platform_names(&self) -> bool {
        if self.form == Form::Json { self.list } else { self.properties.is_empty() }
    }

    pub(super) fn shows(&self, line: &LineLayout, key: Key) -> bool {
        let matches = self.matches(line.raw_name(key));
        match key.scope() {
            Scope::Platform => self.is_complete() || (!self.properties.is_empty() && matches),
            Scope::Device => matches && (!self.list || key == Key::CL_DEVICE_NAME),
        }
    }

    pub(super) fn matches(&self, raw_name: &str) -> bool {
        self.properties.is_empty() || self.properties.iter().any(|part| raw_name.contains(part))
    }

    fn keys_of(&self, line: &LineLayout) -> Vec<Key> {
        let mut keys: Vec<Key> = line.keys.iter().copied().filter(|&key| self.shows(line, key)).collect();
        let is_kernel_line = matches!(line.wording, Wording::KernelMultiple);
        if !keys.is_empty() || (is_kernel_line && self.shows_kernel_multiple()) {
            keys.extend(deciding_keys(line.when));
        }
        keys
    }
}

fn deciding_keys(when: When) -> Vec<Key> {
    use Key::*;
    match when {
        When::Offered | When::OfferedWith(_) => vec![],
        When::Set(key) | When::Flagged(key, _) => vec![key],
        When::Extension(_) => vec![CL_DEVICE_EXTENSIONS],
        When::BeforeOpencl2 | When::SinceOpencl2 => vec![CL_DEVICE_VERSION],
        When::Partitions => vec![CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS],
        When::ImagesFromBuffers => vec![CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_EXTENSIONS],
        When::RecentAmdGpu => vec![CL_DEVICE_TYPE, CL_PLATFORM_VERSION],
    }
}
