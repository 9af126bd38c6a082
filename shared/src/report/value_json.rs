//! How a value is written in a dump.

use serde_json::{Value as Json, json};

use super::{NamedVersion, PciAddress, QueueFamily, Value, Version};
use crate::catalogue::names::{QUEUE, QUEUE_FAMILY, set_bits};
use crate::catalogue::{Names, Type};

const MASKED: &str = "masked";

impl Value {
    pub fn to_json(&self, ty: Type) -> Json {
        let number = |&number: &u64| match ty {
            Type::Flags(names) | Type::FlagsList(names) | Type::BoolStruct(names) => flags_to_json(names, number),
            Type::Handle | Type::Handles => format!("{number:#x}").into(),
            _ => ty.names().map_or(number.into(), |names| names.symbol(number).into()),
        };
        match self {
            Self::Bool(yes) => (*yes).into(),
            Self::Number(value) => number(value),
            Self::Signed(value) => (*value).into(),
            Self::Numbers(values) => values.iter().map(number).collect(),
            Self::Text(text) => text.as_str().into(),
            Self::Names(names) => names.as_slice().into(),
            Self::Version(version) => version.to_string().into(),
            Self::NamedVersions(entries) => {
                entries.iter().map(|entry| json!({ "name": entry.name, "version": entry.version })).collect()
            }
            Self::Bytes(bytes) => hex(bytes).into(),
            Self::Masked => MASKED.into(),
            Self::Pci(address) => address.to_string().into(),
            Self::QueueFamilies(families) => families.iter().map(queue_family_to_json).collect(),
            Self::Other(json) => (**json).clone(),
        }
    }

    /// Never fails: what does not fit the type is kept as `Other`.
    pub fn from_json(ty: Type, json: Json) -> Self {
        match (ty, json) {
            (Type::Text, Json::String(text)) => Self::Text(text),
            (Type::List(_) | Type::StringPointers, Json::Array(names)) if names.iter().all(Json::is_string) => {
                let take = |name| if let Json::String(name) = name { name } else { String::new() };
                Self::Names(names.into_iter().map(take).collect())
            }
            (_, json) => typed(ty, &json).unwrap_or_else(|| Self::Other(Box::new(json))),
        }
    }
}

fn typed(ty: Type, json: &Json) -> Option<Value> {
    let number = |json: &Json| match ty {
        Type::Flags(names) | Type::FlagsList(names) | Type::BoolStruct(names) => flags_from_json(names, json),
        Type::Handle | Type::Handles => u64::from_str_radix(json.as_str()?.strip_prefix("0x")?, 16).ok(),
        _ => ty.names().map_or(json.as_u64(), |names| names.parse(json.as_str()?)),
    };
    Some(match ty {
        Type::Bool => Value::Bool(json.as_bool()?),
        Type::Int => Value::Signed(json.as_i64()?),
        Type::Uint | Type::Ulong | Type::Size | Type::Flags(_) | Type::BoolStruct(_) | Type::Enum(_) | Type::Handle => {
            Value::Number(number(json)?)
        }
        Type::PciBusInfo | Type::AmdTopology if json.is_string() => Value::Pci(PciAddress::parse(json.as_str()?)?),
        Type::Uints
        | Type::Sizes
        | Type::FlagsList(_)
        | Type::Enums(_)
        | Type::PointerSizedEnums(_)
        | Type::WideEnums(_)
        | Type::Handles
        | Type::AmdTopology => Value::Numbers(each(json, number)?),
        Type::Version => Value::Version(Version::parse(json.as_str()?)?),
        Type::NamedVersions => Value::NamedVersions(each(json, named_version)?),
        Type::Bytes(_) if json == MASKED => Value::Masked,
        Type::Bytes(_) => Value::from_hex(json.as_str()?)?,
        Type::QueueFamilies => Value::QueueFamilies(each(json, queue_family)?),
        Type::Text | Type::List(_) | Type::StringPointers | Type::PciBusInfo => return None,
    })
}

fn each<T>(json: &Json, read: impl Fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    json.as_array()?.iter().map(read).collect()
}

fn flags_to_json(names: &Names, flags: u64) -> Json {
    set_bits(flags).map(|mask| names.symbol(mask)).collect()
}

fn flags_from_json(names: &Names, json: &Json) -> Option<u64> {
    json.as_array()?.iter().try_fold(0, |flags, symbol| Some(flags | names.parse(symbol.as_str()?)?))
}

/// Sixteen bytes take the dashes of a UUID.
fn hex(bytes: &[u8]) -> String {
    let dash = |index| if bytes.len() == 16 && matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" };
    bytes.iter().enumerate().map(|(index, byte)| format!("{}{byte:02x}", dash(index))).collect()
}

fn named_version(json: &Json) -> Option<NamedVersion> {
    let members = json.as_object().filter(|members| members.len() == 2)?;
    let version = Version::parse(members.get("version")?.as_str()?)?;
    Some(NamedVersion { name: members.get("name")?.as_str()?.into(), version })
}

fn queue_family_to_json(family: &QueueFamily) -> Json {
    let mut json = json!({
        "name": family.name,
        "count": family.count,
        "properties": flags_to_json(&QUEUE, family.properties),
    });
    if let Some(capabilities) = family.capabilities {
        json["capabilities"] = flags_to_json(&QUEUE_FAMILY, capabilities);
    }
    json
}

fn queue_family(json: &Json) -> Option<QueueFamily> {
    let members = json.as_object()?;
    let capabilities = match members.len() {
        3 => None,
        4 => Some(flags_from_json(&QUEUE_FAMILY, members.get("capabilities")?)?),
        _ => return None,
    };
    Some(QueueFamily {
        name: members.get("name")?.as_str()?.into(),
        count: members.get("count")?.as_u64()?.try_into().ok()?,
        properties: flags_from_json(&QUEUE, members.get("properties")?)?,
        capabilities,
    })
}
