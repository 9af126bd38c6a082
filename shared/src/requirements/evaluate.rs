//! Holds a requirement against a device.

use std::iter;

use super::expression::{Comparator, Expression, Term, Test, version_in};
use super::extensions::{is_listed, listed_version};
use super::{Outcome, builds};
use crate::catalogue::Key;
use crate::display::readable;
use crate::report::identity::identify;
use crate::report::{DeviceRef, Reading, Value, Version};

/// What a test found.
enum Found {
    /// The device has the property or extension, and it passes or not.
    Value { passes: bool },
    /// The device does not offer it. That fails every test, `!=` included.
    Nothing,
}

impl Expression {
    pub(super) fn outcome(&self, at: DeviceRef) -> Outcome {
        self.outcome_with_text(at, "")
    }

    pub(super) fn outcome_with_text(&self, at: DeviceRef, text: &str) -> Outcome {
        let outcome = |part: &Self| part.outcome_with_text(at, text);
        match self {
            Self::Word(word) => Some(text.contains(word)).into(),
            Self::All(parts) => parts.iter().map(outcome).min().unwrap_or(Outcome::Meets),
            Self::Any(parts) => parts.iter().map(outcome).max().unwrap_or(Outcome::Fails),
            Self::Not(inner) => match outcome(inner) {
                Outcome::Meets => Outcome::Fails,
                Outcome::Unknown => Outcome::Unknown,
                Outcome::Fails => Outcome::Meets,
            },
            Self::Measured(measured) => measured.outcome(at.device),
            Self::Test(term, test) => match look(term, test, at) {
                Some(Found::Value { passes: true }) => Outcome::Meets,
                Some(Found::Value { passes: false } | Found::Nothing) => Outcome::Fails,
                None => Outcome::Unknown,
            },
        }
    }
}

/// `None` when the report does not say.
fn look(term: &Term, test: &Test, at: DeviceRef) -> Option<Found> {
    let passes = match term {
        Term::Property(key) => return look_at_property(*key, None, test, at),
        Term::Element(key, index) => return look_at_property(*key, Some(*index), test, at),
        Term::Extension(pattern) if !is_listed(pattern, at)? => return Some(Found::Nothing),
        Term::Extension(_) if *test == Test::IsSet => true,
        Term::Extension(pattern) => test.accepts_version(listed_version(pattern, at)?),
        Term::OpenClC if at.reading(Key::CL_DEVICE_OPENCL_C_VERSION) == Reading::NotOffered => {
            return Some(Found::Nothing);
        }
        Term::OpenClC => test.accepts_version(at.device.opencl_c_version()?),
        Term::Builds => builds::all_succeed(test, at)?,
        Term::Architecture => test.accepts_text(&identify(at).architecture?),
    };
    Some(Found::Value { passes })
}

fn look_at_property(key: Key, index: Option<usize>, test: &Test, at: DeviceRef) -> Option<Found> {
    let value = match at.reading(key) {
        Reading::NotOffered => return Some(Found::Nothing),
        Reading::Failed(_) | Reading::NotRecorded | Reading::Value(Value::Masked | Value::Other(_)) => return None,
        Reading::Value(value) => value,
    };
    if key == Key::CL_DEVICE_IMAGE_SUPPORT && at.device.fault_of_images().is_some() {
        return None;
    }
    if is_hidden_flag(key, test, at) || is_lost_in_rounding(key, test, at) || is_past_open_end(key, test, at) {
        return None;
    }
    let passes = match (value, index) {
        (Value::Numbers(numbers), Some(index)) => match numbers.get(index) {
            Some(&number) => test.accepts_number(number),
            None => return Some(Found::Nothing),
        },
        _ if key == Key::CL_DEVICE_VENDOR => test.accepts_vendor(value, at),
        _ => test.accepts(key, value),
    };
    Some(Found::Value { passes })
}

/// Whether the test is for a flag that the report's format never prints.
pub(super) fn is_hidden_flag(key: Key, test: &Test, at: DeviceRef) -> bool {
    match *test {
        Test::Opposite(ref inner) => is_hidden_flag(key, inner, at),
        Test::HasFlag(mask) => {
            let is_set = matches!(at.reading(key), Reading::Value(Value::Number(flags)) if flags & mask == mask);
            !is_set && at.report.source.hidden_bits(key) & mask != 0
        }
        _ => false,
    }
}

/// Whether the report's format rounds the number so that it could be on either side of the test.
pub(super) fn is_lost_in_rounding(key: Key, test: &Test, at: DeviceRef) -> bool {
    let (&Test::Number(_, wanted), Reading::Value(&Value::Number(recorded))) = (test, at.reading(key)) else {
        return false;
    };
    let possible = at.report.source.possible_values(key, recorded);
    let differs_from_wanted = |&number: &u64| test.accepts_number(number) != test.accepts_number(wanted);
    possible.contains(&wanted) && (differs_from_wanted(possible.start()) || differs_from_wanted(possible.end()))
}

/// Whether the test looks for something that the value lacks, and the value may go on.
pub(super) fn is_past_open_end(key: Key, test: &Test, at: DeviceRef) -> bool {
    match (test, at.reading(key)) {
        (Test::Opposite(inner), _) => is_past_open_end(key, inner, at),
        (_, Reading::Value(value)) => at.may_go_on(key) && !test.accepts(key, value),
        _ => false,
    }
}

impl Test {
    fn accepts(&self, key: Key, value: &Value) -> bool {
        match (value, self) {
            (_, Self::Opposite(inner)) => !inner.accepts(key, value),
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

    /// The driver's spelling and the maker's usual name both count.
    fn accepts_vendor(&self, vendor: &Value, at: DeviceRef) -> bool {
        if let Self::Opposite(inner) = self {
            return !inner.accepts_vendor(vendor, at);
        }
        self.accepts(Key::CL_DEVICE_VENDOR, vendor) || at.device.maker().is_some_and(|maker| self.accepts_text(maker))
    }

    fn accepts_number(&self, number: u64) -> bool {
        match *self {
            Self::Opposite(ref inner) => !inner.accepts_number(number),
            Self::Number(comparator, wanted) => comparator.accepts(number.cmp(&wanted)),
            Self::HasFlag(mask) => number & mask == mask,
            Self::HasElement(wanted) => number == wanted,
            _ => number != 0,
        }
    }

    fn accepts_text(&self, text: &str) -> bool {
        match self {
            Self::Opposite(inner) => !inner.accepts_text(text),
            Self::IsText(wanted) => text.to_ascii_lowercase().split_whitespace().eq(wanted.split_whitespace()),
            Self::HasText(wanted) => text.to_ascii_lowercase().contains(wanted),
            Self::Version(comparator, wanted) => {
                version_in(text).is_some_and(|parts| compare_versions(&parts, *comparator, wanted))
            }
            _ => !text.trim().is_empty(),
        }
    }

    fn accepts_version(&self, version: Version) -> bool {
        match self {
            Self::Opposite(inner) => !inner.accepts_version(version),
            Self::Version(comparator, wanted) => {
                let parts = [version.major, version.minor, version.patch].map(u64::from);
                compare_versions(&parts, *comparator, wanted)
            }
            _ => true,
        }
    }
}

/// Compares as many parts as `wanted` has. A missing part is zero.
fn compare_versions(parts: &[u64], comparator: Comparator, wanted: &[u64]) -> bool {
    let compared = parts.iter().chain(iter::repeat(&0)).take(wanted.len());
    comparator.accepts(compared.cmp(wanted))
}
