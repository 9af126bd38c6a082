//! Holds a requirement against a device.

use super::expression::{Expression, Term, Test, version_in};
use super::{Outcome, spelling};
use crate::catalogue::Key;
use crate::display::{Readable, exact, readable};
use crate::identity::identify;
use crate::report::{DeviceRef, Reading, Subject, Value, Version};

/// The most items of a list that an explanation quotes.
const QUOTED_ITEMS: usize = 8;

impl Expression {
    pub(super) fn outcome(&self, at: DeviceRef) -> Outcome {
        match self {
            Self::All(parts) => parts.iter().map(|part| part.outcome(at)).min().unwrap_or(Outcome::Meets),
            Self::Any(parts) => parts.iter().map(|part| part.outcome(at)).max().unwrap_or(Outcome::Fails),
            Self::Not(inner) => match inner.outcome(at) {
                Outcome::Meets => Outcome::Fails,
                Outcome::Unknown => Outcome::Unknown,
                Outcome::Fails => Outcome::Meets,
            },
            Self::Test(term, test) => term.holds(test, at).into(),
        }
    }

    /// What the report says about each test that decided the outcome.
    pub(super) fn grounds(&self, at: DeviceRef) -> Vec<String> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                let outcome = self.outcome(at);
                let mut grounds = Vec::new();
                for ground in parts.iter().filter(|part| part.outcome(at) == outcome).flat_map(|part| part.grounds(at))
                {
                    if !grounds.contains(&ground) {
                        grounds.push(ground);
                    }
                }
                grounds
            }
            Self::Not(inner) => inner.grounds(at),
            Self::Test(term, test) => vec![term.actual(test, at)],
        }
    }
}

impl Term {
    /// `None` when the report does not say.
    fn holds(&self, test: &Test, at: DeviceRef) -> Option<bool> {
        match self {
            Self::Property(key) | Self::Element(key, _) => match (at.reading(*key), self) {
                (Reading::Failed(_) | Reading::NotRecorded | Reading::Value(Value::Masked | Value::Other(_)), _) => {
                    None
                }
                (Reading::NotOffered, _) => Some(false),
                _ if is_hidden(*key, test, at) => None,
                (Reading::Value(Value::Numbers(numbers)), Self::Element(_, index)) => {
                    Some(numbers.get(*index).is_some_and(|&number| test.accepts_number(number)))
                }
                (Reading::Value(value), Self::Property(Key::CL_DEVICE_VENDOR)) => {
                    Some(test.accepts(*key, value) || at.device.maker().is_some_and(|maker| test.accepts_text(maker)))
                }
                (Reading::Value(value), _) => Some(test.accepts(*key, value)),
            },
            Self::Extension(pattern) => match (is_listed(pattern, at)?, test) {
                (true, Test::Version(..)) => Some(test.accepts_version(listed_version(pattern, at)?)),
                (listed, _) => Some(listed),
            },
            Self::OpenClC => match at.device.opencl_c_version() {
                Some(version) => Some(test.accepts_version(version)),
                None => (at.reading(Key::CL_DEVICE_OPENCL_C_VERSION) == Reading::NotOffered).then_some(false),
            },
            Self::Architecture => Some(test.accepts_text(&identify(at).architecture?)),
        }
    }

    fn actual(&self, test: &Test, at: DeviceRef) -> String {
        let unrecorded = |what: &str| format!("the report does not record {what}");
        match self {
            Self::Property(key) | Self::Element(key, _) => match at.reading(*key) {
                Reading::Value(_) if is_hidden(*key, test, at) => unrecorded(&format!("that flag of {key}")),
                Reading::Value(value) => format!("{key} is {}", describe(*key, value)),
                Reading::Failed(failure) => format!("the query for {key} failed with {failure}"),
                Reading::NotOffered => format!("{key} is not offered (it needs {})", key.provider()),
                Reading::NotRecorded => unrecorded(key.name),
            },
            Self::Extension(pattern) => match (is_listed(pattern, at), listed_version(pattern, at)) {
                (None, _) => unrecorded(&format!("whether it has {pattern}")),
                (Some(false), _) => format!("{pattern} is missing{}", spelling_hint(pattern)),
                (Some(true), Some(version)) => format!("{pattern} is present, at version {}", version.short()),
                (Some(true), None) => format!("{pattern} is present, at no recorded version"),
            },
            Self::OpenClC => match at.device.opencl_c_version() {
                Some(version) => format!("the newest OpenCL C is {}", version.short()),
                None => unrecorded("the newest OpenCL C"),
            },
            Self::Architecture => match identify(at).architecture {
                Some(architecture) => format!("the architecture is {architecture}"),
                None => "the architecture is not known".into(),
            },
        }
    }
}

impl Test {
    fn accepts(&self, key: Key, value: &Value) -> bool {
        match (value, self) {
            (Value::Bool(yes), _) => *yes,
            (&Value::Number(number), _) => self.accepts_number(number),
            (&Value::Signed(number), Self::Number(comparator, wanted)) => {
                comparator.accepts(i128::from(number).cmp(&i128::from(*wanted)))
            }
            (Value::Numbers(numbers), Self::Number(..)) => {
                !numbers.is_empty() && numbers.iter().all(|&number| self.accepts_number(number))
            }
            (Value::Numbers(numbers), _) => numbers.iter().any(|&number| self.accepts_number(number)),
            (Value::Text(text), _) => self.accepts_text(text),
            (&Value::Version(version), _) => self.accepts_version(version),
            (Value::NamedVersions(entries), Self::Version(..)) => {
                entries.iter().any(|entry| self.accepts_version(entry.version))
            }
            (Value::Names(_) | Value::NamedVersions(_), _) => value.names().any(|name| self.accepts_text(name)),
            _ => self.accepts_text(&readable(key, value).to_string()),
        }
    }

    fn accepts_number(&self, number: u64) -> bool {
        match *self {
            Self::Number(comparator, wanted) => comparator.accepts(number.cmp(&wanted)),
            Self::HasFlag(mask) => number & mask == mask,
            Self::HasElement(wanted) => number == wanted,
            _ => number != 0,
        }
    }

    fn accepts_text(&self, text: &str) -> bool {
        match self {
            Self::IsText(wanted) => text.to_ascii_lowercase().split_whitespace().eq(wanted.split_whitespace()),
            Self::HasText(wanted) => text.to_ascii_lowercase().contains(wanted),
            Self::Version(..) => version_in(text).is_some_and(|parts| self.accepts_parts(&parts)),
            _ => !text.trim().is_empty(),
        }
    }

    fn accepts_version(&self, version: Version) -> bool {
        self.accepts_parts(&[version.major, version.minor, version.patch].map(u64::from))
    }

    fn accepts_parts(&self, parts: &[u64]) -> bool {
        let Self::Version(comparator, wanted) = self else { return true };
        comparator.accepts(parts.iter().chain(std::iter::repeat(&0)).take(wanted.len()).cmp(wanted))
    }
}

/// Whether the test is for a flag that the report's format never prints.
fn is_hidden(key: Key, test: &Test, at: DeviceRef) -> bool {
    let Test::HasFlag(mask) = *test else { return false };
    let is_set = matches!(at.reading(key), Reading::Value(Value::Number(flags)) if flags & mask == mask);
    !is_set && at.report.source.hidden_bits(key) & mask != 0
}

/// A platform's extensions hold for all its devices.
fn is_listed(pattern: &str, at: DeviceRef) -> Option<bool> {
    let fits = |name: &str| matches(pattern, name);
    if pattern.starts_with("__") {
        return Some(at.device.features()?.into_iter().any(fits));
    }
    let lists = |list: Option<&Value>| Some(list?.names().any(fits));
    lists(at.platform.extensions()).filter(|&listed| listed).or_else(|| lists(at.device.extensions()))
}

fn listed_version(pattern: &str, at: DeviceRef) -> Option<Version> {
    use Key::*;
    let keys = [CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES, CL_PLATFORM_EXTENSIONS_WITH_VERSION];
    keys.into_iter().find_map(|key| match at.reading(key) {
        Reading::Value(Value::NamedVersions(entries)) => {
            entries.iter().filter(|entry| matches(pattern, &entry.name)).map(|entry| entry.version).max()
        }
        _ => None,
    })
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

fn spelling_hint(name: &str) -> String {
    spelling::extension_hint(name).map(|hint| format!(" (did you mean {}?)", hint.suggestion)).unwrap_or_default()
}

fn describe(key: Key, value: &Value) -> String {
    match (readable(key, value), exact(key, value)) {
        (Readable::List(items), _) if items.len() > QUOTED_ITEMS => {
            format!("{} and {} more", items[..QUOTED_ITEMS].join(", "), items.len() - QUOTED_ITEMS)
        }
        (rounded, Some(exact)) if key.is_quantity() => format!("{rounded} ({exact})"),
        (text, _) => text.to_string(),
    }
}
