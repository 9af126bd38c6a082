//! A property's value, readable and exact.

use std::fmt;

use super::{counted, quantity};
use crate::catalogue::names::{QUEUE, QUEUE_FAMILY, set_bits};
use crate::catalogue::{Key, Names, Type, Unit};
use crate::report::{QueueFamily, Value};

/// Longer arrays of numbers are folded into ranges.
const LONG_ARRAY: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Readable {
    Text(String),
    /// Never empty.
    List(Vec<String>),
}

impl fmt::Display for Readable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::List(items) => f.write_str(&items.join(", ")),
        }
    }
}

pub fn readable(key: Key, value: &Value) -> Readable {
    match list_items(key, value) {
        Some(items) if items.is_empty() => Readable::Text("none".into()),
        Some(items) => Readable::List(items),
        None => Readable::Text(single_text(key, value)),
    }
}

/// `None` for a value that is not shown as a list.
fn list_items(key: Key, value: &Value) -> Option<Vec<String>> {
    Some(match (value, key.ty.names()) {
        (&Value::Number(flags), Some(names)) if key.ty.is_bitfield() => flag_labels(names, flags),
        (Value::Numbers(sets), Some(names)) if key.ty.is_bitfield() => {
            sets.iter().map(|&flags| flags_in_brackets(names, flags)).collect()
        }
        (Value::Numbers(numbers), Some(names)) => numbers.iter().map(|&number| names.label(number)).collect(),
        (Value::Names(names), _) => names.clone(),
        (Value::NamedVersions(entries), _) => {
            entries.iter().map(|entry| format!("{} {}", entry.name, entry.version.short())).collect()
        }
        (Value::QueueFamilies(families), _) => families.iter().map(queue_family).collect(),
        _ => return None,
    })
}

fn single_text(key: Key, value: &Value) -> String {
    match value {
        &Value::Number(number) => match key.ty.names() {
            Some(names) => names.label(number),
            None => quantity(number, unit(key)),
        },
        Value::Numbers(numbers) => number_list(key, numbers),
        Value::Signed(number) => with_unit(&number.to_string(), key),
        Value::Bool(true) => "yes".into(),
        Value::Bool(false) => "no".into(),
        Value::Text(text) if text.trim().is_empty() => "(empty)".into(),
        Value::Text(text) => text.trim().into(),
        Value::Version(version) => version.short(),
        _ => match value.to_json(key.ty) {
            serde_json::Value::String(text) => text,
            json => json.to_string(),
        },
    }
}

/// The value as the driver gave it, where the readable form rounds or renames it.
pub fn exact(key: Key, value: &Value) -> Option<String> {
    let exact = match (value, key.ty.names()) {
        (&Value::Number(number), Some(names)) => format!("{} ({number:#x})", symbols(key, names, number)),
        (Value::Numbers(numbers), Some(names)) => {
            numbers.iter().map(|&number| symbols(key, names, number)).collect::<Vec<_>>().join(", ")
        }
        (Value::Number(number), None) => with_unit(&number.to_string(), key),
        (Value::Numbers(numbers), None) => {
            with_unit(&numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" "), key)
        }
        (Value::Text(text), _) if text.trim() != text => format!("\"{text}\""),
        _ => return None,
    };
    let readable_without_separators = readable(key, value).to_string().replace([',', '×'], "").replace("  ", " ");
    (!exact.is_empty() && exact != readable_without_separators).then_some(exact)
}

fn with_unit(numbers: &str, key: Key) -> String {
    format!("{numbers} {}", key.unit.symbol()).trim_end().into()
}

/// The specification's names for an enumeration or a set of flags.
fn symbols(key: Key, names: &Names, number: u64) -> String {
    if !key.ty.is_bitfield() {
        return names.symbol(number);
    }
    if number == 0 {
        return "0".into();
    }
    set_bits(number).map(|mask| names.symbol(mask)).collect::<Vec<_>>().join(" | ")
}

fn unit(key: Key) -> Unit {
    if matches!(key.ty, Type::Handle | Type::Handles) { Unit::Hex } else { key.unit }
}

fn flag_labels(names: &Names, flags: u64) -> Vec<String> {
    set_bits(flags).map(|mask| names.label(mask)).collect()
}

fn flags_in_brackets(names: &Names, flags: u64) -> String {
    format!("[{}]", flag_labels(names, flags).join(", "))
}

fn queue_family(family: &QueueFamily) -> String {
    let capabilities = match family.capabilities {
        None => String::new(),
        Some(0) => " [default capabilities]".into(),
        Some(flags) => format!(" {}", flags_in_brackets(&QUEUE_FAMILY, flags)),
    };
    let queues = counted(family.count as usize, "queue");
    format!("{}: {queues} {}{capabilities}", family.name, flags_in_brackets(&QUEUE, family.properties))
}

fn number_list(key: Key, numbers: &[u64]) -> String {
    let one = |&number: &u64| quantity(number, unit(key));
    if numbers.is_empty() {
        return "none".into();
    }
    if numbers.len() <= LONG_ARRAY {
        let separator = if key == Key::CL_DEVICE_MAX_WORK_ITEM_SIZES { " × " } else { ", " };
        return numbers.iter().map(one).collect::<Vec<_>>().join(separator);
    }
    let range = |run: &[u64]| match run {
        [first, _, .., last] => format!("{}–{}", one(first), one(last)),
        _ => run.iter().map(one).collect::<Vec<_>>().join(", "),
    };
    let mut runs = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b));
    let shown: Vec<_> = runs.by_ref().take(LONG_ARRAY).map(range).collect();
    let more = if runs.next().is_some() { ", …" } else { "" };
    format!("{}{more} ({})", shown.join(", "), counted(numbers.len(), "value"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::Key::*;

    #[test]
    fn values_are_readable_with_the_exact_one_at_hand() {
        let cases = [
            (CL_DEVICE_GLOBAL_MEM_SIZE, Value::Number(85_017_493_504), "79.18 GiB", Some("85017493504 bytes")),
            (CL_DEVICE_MAX_COMPUTE_UNITS, Value::Number(132), "132", None),
            (CL_DEVICE_TYPE, Value::Number(0x104), "GPU, 0x100", Some("CL_DEVICE_TYPE_GPU | 0x100 (0x104)")),
            (CL_DEVICE_LOCAL_MEM_TYPE, Value::Number(1), "dedicated", Some("CL_LOCAL (0x1)")),
            (CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Numbers(vec![1024, 1024, 64]), "1024 × 1024 × 64", None),
            (CL_DEVICE_NAME, Value::Text(" Tahiti ".into()), "Tahiti", Some("\" Tahiti \"")),
            (CL_DEVICE_BUILT_IN_KERNELS, Value::Names(vec![]), "none", None),
        ];
        for (key, value, text, exact_text) in cases {
            assert_eq!(readable(key, &value).to_string(), text);
            assert_eq!(exact(key, &value).as_deref(), exact_text, "{key}");
        }
    }

    #[test]
    fn a_huge_array_is_folded() {
        let sizes = Value::Numbers((1..=4096).collect());
        assert_eq!(readable(CL_DEVICE_SUB_GROUP_SIZES_INTEL, &sizes).to_string(), "1–4096 (4096 values)");
        assert!(exact(CL_DEVICE_SUB_GROUP_SIZES_INTEL, &sizes).unwrap().ends_with(" 4095 4096"));
    }
}
