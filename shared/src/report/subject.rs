//! Reading the properties of a platform or a device.

use super::{Device, Errors, Failure, OpenEnd, Platform, Properties, Value, Version};
use crate::catalogue::{ErrorCode, Key};

const GPU: u64 = 1 << 2;
const CPU: u64 = 1 << 1;
/// Words in the names of devices that are no GPUs.
const NOT_GPU_WORDS: [&str; 9] =
    ["CPU", "Processor", "Core(TM)", "Ryzen", "pthread", "cpu-", "llvmpipe", "FPGA", "Oclgrind"];

/// What a report says about one property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading<'a> {
    Value(&'a Value),
    Failed(&'a Failure),
    /// The device's version and extensions do not provide it.
    NotOffered,
    /// The source does not say.
    NotRecorded,
}

/// Something that has properties: a platform or a device.
pub trait Subject {
    const NAME: Key;
    const VERSION: Key;
    const NUMERIC_VERSION: Key;
    const EXTENSIONS: Key;
    const EXTENSIONS_WITH_VERSION: Key;

    fn properties(&self) -> &Properties;
    fn errors(&self) -> &Errors;
    fn open_end(&self) -> Option<&OpenEnd>;

    /// Whether the property's value may be only the start of the driver's. It then shows nothing to be absent.
    fn may_go_on(&self, key: Key) -> bool {
        match self.open_end() {
            Some(OpenEnd::Name) => key == Self::NAME,
            Some(OpenEnd::Extensions) => key == Self::EXTENSIONS,
            Some(OpenEnd::Other(_)) | None => false,
        }
    }

    fn text(&self, key: Key) -> Option<&str> {
        match self.properties().get(key)? {
            Value::Text(text) => Some(text.trim()),
            _ => None,
        }
    }

    fn number(&self, key: Key) -> Option<u64> {
        match self.properties().get(key)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    fn boolean(&self, key: Key) -> Option<bool> {
        match self.properties().get(key)? {
            Value::Bool(yes) => Some(*yes),
            _ => None,
        }
    }

    fn name(&self) -> Option<&str> {
        self.text(Self::NAME)
    }

    fn opencl_version(&self) -> Option<Version> {
        self.text(Self::VERSION).and_then(Version::of_opencl).or_else(|| {
            match self.properties().get(Self::NUMERIC_VERSION)? {
                Value::Version(version) => Some(*version),
                _ => None,
            }
        })
    }

    /// The list of extensions, from whichever property holds it.
    fn extensions(&self) -> Option<&Value> {
        let lists = [Self::EXTENSIONS, Self::EXTENSIONS_WITH_VERSION].map(|key| self.properties().get(key));
        lists.into_iter().flatten().find(|list| matches!(list, Value::Names(_) | Value::NamedVersions(_)))
    }

    /// `None` when the source does not say.
    fn has_extension(&self, name: &str) -> Option<bool> {
        self.has_any_extension(|listed| listed == name)
    }

    fn has_any_extension(&self, is_wanted: impl Fn(&str) -> bool) -> Option<bool> {
        let is_listed = self.extensions()?.names().any(is_wanted);
        (is_listed || !self.may_go_on(Self::EXTENSIONS)).then_some(is_listed)
    }

    /// Whether it is a GPU, by its type or else by its name. `None` for a platform, or when the source has neither.
    fn is_gpu(&self) -> Option<bool> {
        if let Some(types) = self.number(Key::CL_DEVICE_TYPE) {
            // A simulator claims every type, and is no GPU.
            return Some(types & GPU != 0 && types & CPU == 0);
        }
        let name = self.text(Key::CL_DEVICE_NAME)?;
        Some(!NOT_GPU_WORDS.iter().any(|word| name.contains(word)))
    }

    /// Whether its version or an extension promises the property. `None` when the source does not say.
    fn advertises(&self, key: Key) -> Option<bool> {
        let in_core = match key.since {
            None => Some(false),
            Some(since) if since <= Version::new(1, 0, 0) => Some(true),
            Some(since) => self.opencl_version().map(|version| version >= since),
        };
        if in_core == Some(true) || key.extensions.is_empty() {
            return in_core;
        }
        let listed = self.has_any_extension(|name| key.extensions.contains(&name))?;
        if listed && !(key.gpu_only && self.is_gpu() == Some(false)) { Some(true) } else { in_core }
    }

    /// Whether its version of OpenCL has that query. An unknown version is taken to have them all.
    fn is_core(&self, key: Key) -> bool {
        key.since.is_some_and(|since| self.opencl_version().is_none_or(|version| version >= since))
    }

    fn reading(&self, key: Key) -> Reading<'_> {
        // Without a valid LUID, drivers return whatever was in the buffer.
        if matches!(key, Key::CL_DEVICE_LUID | Key::CL_DEVICE_NODE_MASK)
            && self.boolean(Key::CL_DEVICE_LUID_VALID) == Some(false)
        {
            return Reading::NotOffered;
        }
        if let Some(value) = self.properties().get(key) {
            return Reading::Value(value);
        }
        let unpromised = self.advertises(key) == Some(false);
        match self.errors().get(key) {
            Some(&Failure::Error(ErrorCode::CL_INVALID_VALUE)) if unpromised || key.revision_dependent => {
                Reading::NotOffered
            }
            Some(failure) => Reading::Failed(failure),
            None if unpromised => Reading::NotOffered,
            None => Reading::NotRecorded,
        }
    }
}

impl Subject for Platform {
    const NAME: Key = Key::CL_PLATFORM_NAME;
    const VERSION: Key = Key::CL_PLATFORM_VERSION;
    const NUMERIC_VERSION: Key = Key::CL_PLATFORM_NUMERIC_VERSION;
    const EXTENSIONS: Key = Key::CL_PLATFORM_EXTENSIONS;
    const EXTENSIONS_WITH_VERSION: Key = Key::CL_PLATFORM_EXTENSIONS_WITH_VERSION;

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn errors(&self) -> &Errors {
        &self.errors
    }

    fn open_end(&self) -> Option<&OpenEnd> {
        self.open_end.as_ref()
    }
}

impl Subject for Device {
    const NAME: Key = Key::CL_DEVICE_NAME;
    const VERSION: Key = Key::CL_DEVICE_VERSION;
    const NUMERIC_VERSION: Key = Key::CL_DEVICE_NUMERIC_VERSION;
    const EXTENSIONS: Key = Key::CL_DEVICE_EXTENSIONS;
    const EXTENSIONS_WITH_VERSION: Key = Key::CL_DEVICE_EXTENSIONS_WITH_VERSION;

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn errors(&self) -> &Errors {
        &self.errors
    }

    fn open_end(&self) -> Option<&OpenEnd> {
        self.open_end.as_ref()
    }
}
