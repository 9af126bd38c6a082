//! When two cells count as different.

use std::borrow::Cow;

use crate::catalogue::{Key, Nature, Type};
use crate::order::set;
use crate::report::{Failure, QueueFamily, Reading, Value, Version};

/// The part of a cell that is compared.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Basis<'a> {
    /// Not recorded, masked or volatile: it differs from nothing.
    Unknown,
    NotOffered,
    /// `promised` is false for what the device does not advertise: only some sources ask for that.
    /// `hidden` holds the flags that the source never prints.
    Value {
        value: Cow<'a, Value>,
        promised: bool,
        hidden: u64,
    },
    Failed {
        failure: &'a Failure,
        promised: bool,
    },
    /// An extension or a feature, with its version if the source has it.
    Listed(Option<Version>),
}

impl<'a> Basis<'a> {
    pub fn of(key: Key, reading: Reading<'a>, promised: bool, hidden: u64) -> Self {
        match reading {
            _ if key.nature == Nature::Volatile => Self::Unknown,
            Reading::NotRecorded | Reading::Value(Value::Masked) => Self::Unknown,
            Reading::NotOffered => Self::NotOffered,
            Reading::Failed(failure) => Self::Failed { failure, promised },
            Reading::Value(value) => Self::Value { value: canonical(key, value), promised, hidden },
        }
    }

    pub fn owned(value: Value) -> Self {
        Self::Value { value: Cow::Owned(value), promised: true, hidden: 0 }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        use Basis::*;
        match (self, other) {
            (Unknown, _) | (_, Unknown) | (NotOffered, NotOffered) => false,
            (NotOffered, Value { promised, .. } | Failed { promised, .. })
            | (Value { promised, .. } | Failed { promised, .. }, NotOffered) => *promised,
            (Value { value, hidden, .. }, Value { value: other, hidden: also_hidden, .. }) => {
                values_differ(value, other, hidden | also_hidden)
            }
            // For an empty list NVIDIA gives size 0 and then fails the fetch, which clinfo reports as an error.
            (Value { value, .. }, Failed { failure, .. }) | (Failed { failure, .. }, Value { value, .. }) => {
                **failure != Failure::INVALID_VALUE || **value != crate::report::Value::Numbers(Vec::new())
            }
            (Failed { failure, .. }, Failed { failure: other, .. }) => failure != other,
            (Listed(version), Listed(other)) => version.is_some() && other.is_some() && version != other,
            _ => true,
        }
    }
}

fn values_differ(left: &Value, right: &Value, hidden: u64) -> bool {
    let families_differ = |(left, right): (&QueueFamily, &QueueFamily)| {
        (&left.name, left.count, left.properties) != (&right.name, right.count, right.properties)
            || left.capabilities.zip(right.capabilities).is_some_and(|(left, right)| left != right)
    };
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => (left ^ right) & !hidden != 0,
        (Value::QueueFamilies(left), Value::QueueFamilies(right)) => {
            left.len() != right.len() || left.iter().zip(right).any(families_differ)
        }
        _ => left != right,
    }
}

/// A value without what sources and drivers vary at will: spacing, the order of a set, a list's terminator.
pub fn canonical(key: Key, value: &Value) -> Cow<'_, Value> {
    Cow::Owned(match (value, key.ty) {
        (Value::Text(text), _) => Value::Text(text.split_whitespace().collect::<Vec<_>>().join(" ")),
        (Value::Names(names), _) => Value::Names(set(names.clone())),
        (Value::NamedVersions(entries), _) => Value::NamedVersions(set(entries.clone())),
        (Value::Numbers(numbers), Type::PointerSizedEnums(_) | Type::WideEnums(_)) => {
            Value::Numbers(set(numbers.clone()).into_iter().filter(|&number| number != 0).collect())
        }
        // There, the order says which interfaces combine.
        (Value::Numbers(numbers), Type::Enums(_)) if key != Key::CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL => {
            Value::Numbers(set(numbers.clone()))
        }
        _ => return Cow::Borrowed(value),
    })
}
