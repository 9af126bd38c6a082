//! Says what a report holds in place of what a requirement asks for.

use itertools::Itertools;

use super::evaluate::{is_hidden_flag, is_lost_in_rounding, is_past_open_end};
use super::expression::{Expression, Term, Test};
use super::extensions::{is_listed, listed_version};
use super::{builds, spelling};
use crate::catalogue::Key;
use crate::display::{Readable, and_more, exact, readable};
use crate::report::identity::identify;
use crate::report::{DeviceRef, Reading, Value};

/// The most items of a list that an explanation quotes.
const QUOTED_ITEMS: usize = 8;

const OPEN_END: &str = "which ends the paste without a line break, and so may go on";

/// What the report says about each test that decided the outcome.
pub(super) fn deciding_facts(expression: &Expression, at: DeviceRef) -> Vec<String> {
    let parts = match expression {
        Expression::Test(term, test) => return vec![fact(term, test, at)],
        Expression::Measured(measured) => return vec![measured.fact(at.device)],
        Expression::Word(_) => return Vec::new(),
        Expression::Not(inner) => return deciding_facts(inner, at),
        Expression::All(parts) | Expression::Any(parts) => parts,
    };
    let outcome = expression.outcome(at);
    let deciding = parts.iter().filter(|part| part.outcome(at) == outcome);
    deciding.flat_map(|part| deciding_facts(part, at)).unique().collect()
}

fn fact(term: &Term, test: &Test, at: DeviceRef) -> String {
    match term {
        Term::Property(key) | Term::Element(key, _) => property_fact(*key, test, at),
        Term::Extension(pattern) => extension_fact(pattern, at),
        Term::OpenClC => match at.device.opencl_c_version() {
            Some(version) => format!("the newest OpenCL C is {}", version.short()),
            None => unrecorded("the newest OpenCL C"),
        },
        Term::Builds => builds::fact(test, at),
        Term::Architecture => match identify(at).architecture {
            Some(architecture) => format!("the architecture is {architecture}"),
            None => "the architecture is not known".into(),
        },
    }
}

fn property_fact(key: Key, test: &Test, at: DeviceRef) -> String {
    if let (Key::CL_DEVICE_IMAGE_SUPPORT, Some(failure)) = (key, at.device.fault_of_images()) {
        return format!("the query for image formats failed with {failure}");
    }
    match at.reading(key) {
        Reading::Value(_) if is_hidden_flag(key, test, at) => unrecorded(&format!("that flag of {key}")),
        Reading::Value(value) if is_lost_in_rounding(key, test, at) => {
            format!("{} rounds {key} to {}", at.report.source.format.title(), readable(key, value))
        }
        Reading::Value(value) if is_past_open_end(key, test, at) => {
            format!("{key} is {}, {OPEN_END}", describe(key, value, at))
        }
        Reading::Value(value) => format!("{key} is {}", describe(key, value, at)),
        Reading::Failed(failure) => format!("the query for {key} failed with {failure}"),
        Reading::NotOffered => format!("{key} is not offered (it needs {})", key.provider()),
        Reading::NotRecorded => unrecorded(key.name),
    }
}

fn extension_fact(pattern: &str, at: DeviceRef) -> String {
    match (is_listed(pattern, at), listed_version(pattern, at)) {
        (None, _) if at.may_go_on(Key::CL_DEVICE_EXTENSIONS) => format!("{pattern} is not in the list, {OPEN_END}"),
        (None, _) => unrecorded(&format!("whether it has {pattern}")),
        (Some(false), _) => match spelling::extension_hint(pattern) {
            Some(hint) => format!("{pattern} is missing (did you mean {}?)", hint.suggestion),
            None => format!("{pattern} is missing"),
        },
        (Some(true), Some(version)) => format!("{pattern} is present, at version {}", version.short()),
        (Some(true), None) => format!("{pattern} is present, at no recorded version"),
    }
}

fn unrecorded(what: &str) -> String {
    format!("the report does not record {what}")
}

fn describe(key: Key, value: &Value, at: DeviceRef) -> String {
    let is_rounded = match *value {
        Value::Number(number) => at.report.source.possible_values(key, number) != (number..=number),
        _ => false,
    };
    match (readable(key, value), exact(key, value)) {
        (Readable::List(items), _) if items.len() > QUOTED_ITEMS => {
            format!("{} {}", items[..QUOTED_ITEMS].join(", "), and_more(items.len() - QUOTED_ITEMS))
        }
        (text, _) if is_rounded => format!("about {text}"),
        (text, Some(exact)) if key.is_quantity() => format!("{text} ({exact})"),
        (text, _) => text.to_string(),
    }
}
