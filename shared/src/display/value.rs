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
    let list =
        |items: Vec<String>| if items.is_empty() { Readable::Text("none".into()) } else { Readable::List(items) };
    Readable::Text(match (value, key.ty.names()) {
        (&Value::Number(flags), Some(names)) if key.ty.is_bitfield() => return list(flag_labels(names, flags)),
        (&Value::Number(number), Some(names)) => names.label(number),
        (Value::Numbers(sets), Some(names)) if key.ty.is_bitfield() => {
            return list(sets.iter().map(|&flags| flags_in_brackets(names, flags)).collect());
        }
        (Value::Numbers(numbers), Some(names)) => return list(numbers.iter().map(|&one| names.label(one)).collect()),
        (Value::Names(names), _) => return list(names.clone()),
        (Value::NamedVersions(entries), _) => {
            return list(entries.iter().map(|entry| format!("{} {}", entry.name, entry.version.short())).collect());
        }
        (Value::QueueFamilies(families), _) => return list(families.iter().map(queue_family).collect()),
        (&Value::Number(number), None) => quantity(number, unit(key)),
        (Value::Numbers(numbers), None) => number_list(key, numbers),
        (Value::Signed(number), _) => format!("{number} {}", key.unit.symbol()).trim_end().into(),
        (Value::Bool(yes), _) => if *yes { "yes" } else { "no" }.into(),
        (Value::Text(text), _) if text.trim().is_empty() => "(empty)".into(),
        (Value::Text(text), _) => text.trim().into(),
        (Value::Version(version), _) => version.short(),
        (Value::Bytes(_) | Value::Masked | Value::Pci(_) | Value::Other(_), _) => match value.to_json(key.ty) {
            serde_json::Value::String(text) => text,
            json => json.to_string(),
        },
    })
}

/// The value as the driver gave it, where the readable form rounds or renames it.
pub fn exact(key: Key, value: &Value) -> Option<String> {
    let plain = |numbers: &[u64]| {
        let numbers: Vec<_> = numbers.iter().map(u64::to_string).collect();
        format!("{} {}", numbers.join(" "), key.unit.symbol()).trim_end().to_string()
    };
    let symbols = |names: &Names, number: u64| match key.ty.is_bitfield() {
        true if number != 0 => set_bits(number).map(|mask| names.symbol(mask)).collect::<Vec<_>>().join(" | "),
        true => "0".into(),
        false => names.symbol(number),
    };
    let exact = match (value, key.ty.names()) {
        (&Value::Number(number), Some(names)) => format!("{} ({number:#x})", symbols(names, number)),
        (Value::Numbers(numbers), Some(names)) => {
            numbers.iter().map(|&number| symbols(names, number)).collect::<Vec<_>>().join(", ")
        }
        (&Value::Number(number), None) => plain(&[number]),
        (Value::Numbers(numbers), None) => plain(numbers),
        (Value::Text(text), _) if text.trim() != text => format!("\"{text}\""),
        _ => return None,
    };
    let says_more =
        !exact.is_empty() && exact != readable(key, value).to_string().replace([',', '×'], "").replace("  ", " ");
    says_more.then_some(exact)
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
