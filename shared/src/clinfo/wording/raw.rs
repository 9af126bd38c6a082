//! Values as `--raw` writes them.

use super::{choice, choice_groups, flags, handles, hex, join};
use crate::catalogue::{Key, Type};
use crate::clinfo::Form::Raw;
use crate::clinfo::layout::Wording::{self, *};
use crate::clinfo::layout::words::{QUEUE, QUEUE_FAMILY};
use crate::display::printable;
use crate::report::{QueueFamily, Value};

pub const SEPARATOR: &str = " | ";

/// `None` for a value that is plain text.
pub fn value(key: Key, wording: Wording, value: &Value) -> Option<String> {
    Some(match (wording, value) {
        (_, Value::Bool(yes)) => if *yes { "CL_TRUE" } else { "CL_FALSE" }.into(),
        (Hex, &Value::Number(number)) => hex(number),
        (Choice(words), &Value::Number(number)) => choice(words, number, Raw),
        (Flags(words) | Checklist(words) | ProvidedChecklist(words), &Value::Number(bits)) => {
            flags(words, bits, Raw).join(SEPARATOR)
        }
        (Choices(words), Value::Numbers(values)) => join(values, SEPARATOR, |&value| choice(words, value, Raw)),
        (ChoiceGroups(words), Value::Numbers(values)) => choice_groups(words, values, SEPARATOR, Raw),
        (Numbers(_) | FreeMemory, Value::Numbers(numbers)) => join(numbers, " ", u64::to_string),
        (_, Value::Numbers(addresses)) if matches!(key.ty, Type::Handles) => handles(addresses, SEPARATOR),
        (_, Value::Version(version)) => hex(version.packed().into()),
        (_, Value::NamedVersions(entries)) => {
            join(entries, " ", |entry| format!("{}:{}", printable(&entry.name), hex(entry.version.packed().into())))
        }
        (_, Value::QueueFamilies(families)) => join(families, " ", queue_family),
        _ => return None,
    })
}

fn queue_family(family: &QueueFamily) -> String {
    let properties = flags(&QUEUE, family.properties, Raw).join(SEPARATOR);
    // No flag would mean the default capabilities. Like clinfo, this repeats the properties where they are not known.
    let capabilities = flags(&QUEUE_FAMILY, family.capabilities.unwrap_or(family.properties), Raw).join(SEPARATOR);
    format!("{}:{}:{properties}:{capabilities}", printable(&family.name), family.count)
}
