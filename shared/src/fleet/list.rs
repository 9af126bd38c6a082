//! The columns of a device list, and its filter.

use serde::{Deserialize, Serialize};

use crate::catalogue::Key::{self, *};
use crate::display::{NaturalKey, readable};
use crate::identity::{Identity, identify};
use crate::report::{DeviceRef, Reading, Subject, Value};
use crate::requirements::{Outcome, Requirement, SyntaxError};

/// `CL_DEVICE_TYPE_DEFAULT` marks a platform's first choice, and is no kind of device.
const DEFAULT_DEVICE: u64 = 1;

/// Share links name these, so their words must stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Name,
    Vendor,
    Type,
    Architecture,
    Platform,
    Opencl,
    OpenclC,
    Driver,
    Memory,
    ComputeUnits,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SortKey {
    Number(u64),
    Text(NaturalKey),
}

impl Field {
    pub fn title(self) -> &'static str {
        match self {
            Self::Name => "Device",
            Self::Vendor => "Vendor",
            Self::Type => "Type",
            Self::Architecture => "Architecture",
            Self::Platform => "Platform",
            Self::Opencl => "OpenCL",
            Self::OpenclC => "OpenCL C",
            Self::Driver => "Driver",
            Self::Memory => "Memory",
            Self::ComputeUnits => "Compute units",
        }
    }

    /// `None` when the report does not say.
    pub fn text(self, at: DeviceRef) -> Option<String> {
        let property = |key| match at.reading(key) {
            Reading::Value(value) => Some(readable(key, value).to_string()),
            _ => None,
        };
        match self {
            Self::Name => property(CL_DEVICE_NAME),
            Self::Vendor => at.device.maker().map(Into::into),
            Self::Type => {
                let kinds = at.device.number(CL_DEVICE_TYPE)? & !DEFAULT_DEVICE;
                Some(readable(CL_DEVICE_TYPE, &Value::Number(kinds)).to_string())
            }
            Self::Architecture => identify(at).architecture,
            Self::Platform => property(CL_PLATFORM_NAME),
            Self::Opencl => Some(at.device.opencl_version()?.short()),
            Self::OpenclC => Some(at.device.opencl_c_version()?.short()),
            Self::Driver => property(CL_DRIVER_VERSION),
            Self::Memory | Self::ComputeUnits => property(self.quantity()?),
        }
    }

    pub fn sort_key(self, at: DeviceRef) -> Option<SortKey> {
        match self.quantity() {
            Some(key) => at.device.number(key).map(SortKey::Number),
            None => self.text(at).map(|text| SortKey::Text(NaturalKey::new(&text))),
        }
    }

    fn quantity(self) -> Option<Key> {
        match self {
            Self::Memory => Some(CL_DEVICE_GLOBAL_MEM_SIZE),
            Self::ComputeUnits => Some(CL_DEVICE_MAX_COMPUTE_UNITS),
            _ => None,
        }
    }
}

/// What a user types to narrow a device list: a requirement, or plain words.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Requirement(Requirement),
    /// In lower case. Each must occur in the device's [`searched_text`](Self::searched_text).
    Words(Vec<String>),
}

impl Query {
    /// Text that looks like a requirement and is none is an error, not words that match nothing.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let lower = text.to_ascii_lowercase();
        let is_language = |word: &str| {
            matches!(word, "and" | "or" | "not" | "has") || word.starts_with("cl_") || word.starts_with("__opencl")
        };
        let looks_like_one = text.contains(['<', '>', '=', '~']) || lower.split_whitespace().any(is_language);
        match Requirement::parse(text) {
            Ok(requirement) => Ok(Self::Requirement(requirement)),
            Err(error) if looks_like_one => Err(error),
            Err(_) => Ok(Self::Words(lower.split_whitespace().map(Into::into).collect())),
        }
    }

    /// What plain words are sought in. A list can keep it, to search quickly.
    pub fn searched_text(title: &str, at: DeviceRef) -> String {
        let of_device = [CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_BOARD_NAME_AMD, CL_DRIVER_VERSION];
        let Identity { architecture, target, .. } = identify(at);
        let others = [at.device.maker(), architecture.as_deref(), target.as_deref(), at.platform.name(), Some(title)];
        let texts = of_device.map(|key| at.device.text(key)).into_iter().chain(others);
        texts.flatten().collect::<Vec<_>>().join("\n").to_ascii_lowercase()
    }

    /// `title` is the name of the device's report.
    pub fn outcome(&self, title: &str, at: DeviceRef) -> Outcome {
        match self {
            Self::Requirement(requirement) => requirement.outcome(at),
            Self::Words(words) => {
                let text = Self::searched_text(title, at);
                Some(words.iter().all(|word| text.contains(word))).into()
            }
        }
    }
}
