//! Which platforms and devices are printed.

use super::Options;
use crate::catalogue::Key;
use crate::report::{Call, Device, Platform, Position, Report, Subject, Value};

/// Every raw line is padded to the longest suffix, so a wild one must not set the size of the output.
const LONGEST_SUFFIX: usize = 64;

/// A platform that is printed, under the number that `-d` knows it by.
#[derive(Clone, Copy)]
pub struct Selected<'a> {
    pub index: usize,
    pub platform: &'a Platform,
    options: &'a Options,
}

pub fn platforms<'a>(report: &'a Report, options: &'a Options) -> Vec<Selected<'a>> {
    let repeated = if options.null_platform { default_platform(report) } else { None };
    let mut selected = Vec::new();
    for (index, platform) in report.platforms.iter().chain(repeated).enumerate() {
        if options.devices.is_empty() || options.devices.iter().any(|at| at.platform == index) {
            selected.push(Selected { index, platform, options });
        }
    }
    selected
}

/// The platform that answers a program which names none.
pub fn default_platform(report: &Report) -> Option<&Platform> {
    let attempt = report.null_platform.iter().find(|attempt| attempt.call.function() == Call::clGetPlatformInfo)?;
    let name = attempt.platform.as_deref()?.trim();
    report.platforms.iter().find(|platform| platform.name() == Some(name))
}

impl<'a> Selected<'a> {
    /// Those of the platform's devices, or of its offline ones, that are chosen.
    pub fn chosen(self, devices: &'a [Device]) -> impl Iterator<Item = (usize, &'a Device)> {
        let wanted = &self.options.devices;
        let is_chosen = move |device| wanted.is_empty() || wanted.contains(&Position { platform: self.index, device });
        devices.iter().enumerate().filter(move |&(device, _)| is_chosen(device))
    }

    pub fn shows_offline_devices(self) -> bool {
        let platform = self.platform;
        self.options.offline_devices && (!platform.offline_devices.is_empty() || platform.offline_error.is_some())
    }

    /// With any padding that the driver gave it.
    pub fn name(self) -> &'a str {
        match self.platform.properties.get(Key::CL_PLATFORM_NAME) {
            Some(Value::Text(name)) => name,
            _ => "",
        }
    }

    /// What stands for the platform in the prefix of a raw line.
    pub fn suffix(self) -> String {
        match self.platform.text(Key::CL_PLATFORM_ICD_SUFFIX_KHR) {
            Some(suffix) => suffix.chars().take(LONGEST_SUFFIX).collect(),
            None => format!("P{}", self.index),
        }
    }
}
