//! The image formats that a device supports, folded so that a dump stays short.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Device, Failure, record};
use crate::catalogue::names::{CHANNEL_ORDER, CHANNEL_TYPE, IMAGE_ACCESS, IMAGE_TYPE};
use crate::catalogue::{ErrorCode, Names};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImageFormats(pub Vec<ImageSupport>);

record! {
    /// The answer that each of these image types gave with each of these access modes.
    #[derive(Eq, Hash)]
    pub struct ImageSupport {
        pub image_types: Vec<Code>,
        pub access: Vec<Code>,
        #[serde(default)]
        pub formats: Vec<FormatGroup>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<Failure>,
    }
}

record! {
    /// Each of these channel orders is supported with each of these channel types.
    #[derive(Eq, Hash)]
    pub struct FormatGroup {
        pub channel_orders: Vec<Code>,
        pub channel_types: Vec<Code>,
    }
}

/// An image type, access mode, channel order or channel type: its name, or its number in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Code(Cow<'static, str>);

/// The arguments of one `clGetSupportedImageFormats` call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ImageQuery {
    pub image_type: u32,
    pub access: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ImageFormat {
    pub channel_order: u32,
    pub channel_type: u32,
}

impl ImageFormats {
    /// Folds a device's answers.
    pub fn from_answers(answers: impl IntoIterator<Item = (ImageQuery, Result<Vec<ImageFormat>, Failure>)>) -> Self {
        let mut answers: Vec<_> = answers.into_iter().collect();
        answers.sort_by_key(|(query, _)| *query);
        let mut queries_by_answer: Vec<(Result<Pairs, Failure>, Pairs)> = Vec::new();
        for (query, answer) in answers {
            let answer = answer.map(|formats| pairs_of(&formats));
            let asked = (query.image_type.into(), query.access);
            match queries_by_answer.iter_mut().find(|(known, _)| *known == answer) {
                Some((_, queries)) => {
                    queries.insert(asked);
                }
                None => queries_by_answer.push((answer, Pairs::from([asked]))),
            }
        }

        let mut supports = Vec::new();
        for (answer, queries) in queries_by_answer {
            let formats = answer.as_ref().map(format_groups).unwrap_or_default();
            let error = answer.err();
            for (image_types, access) in fold(&queries, &IMAGE_TYPE, &IMAGE_ACCESS) {
                let (formats, error) = (formats.clone(), error.clone());
                supports.push(ImageSupport { image_types, access, formats, error, ..Default::default() });
            }
        }
        Self(supports)
    }

    /// The first error that shows a fault. A driver may call an optional type of image or access an invalid value.
    pub fn fault(&self) -> Option<&Failure> {
        let has_any = self.0.iter().any(|support| support.error.is_none());
        let is_optional = |error: &&Failure| has_any && error.is(ErrorCode::CL_INVALID_VALUE);
        self.0.iter().filter_map(|support| support.error.as_ref()).find(|error| !is_optional(error))
    }

    /// The answer to one call, if it was recorded.
    pub fn answer(&self, query: ImageQuery) -> Option<&ImageSupport> {
        let (image_type, access) =
            (Code::of(&IMAGE_TYPE, query.image_type.into()), Code::of(&IMAGE_ACCESS, query.access));
        self.0.iter().find(|support| support.image_types.contains(&image_type) && support.access.contains(&access))
    }
}

impl Device {
    /// Why it could not list its image formats. Its claim to have images then shows nothing.
    pub fn fault_of_images(&self) -> Option<&Failure> {
        self.image_formats.as_ref()?.fault()
    }
}

impl ImageSupport {
    /// Each supported channel order and channel type.
    pub fn pairs(&self) -> impl Iterator<Item = (&Code, &Code)> {
        self.formats.iter().flat_map(|group| {
            group.channel_orders.iter().flat_map(|order| group.channel_types.iter().map(move |ty| (order, ty)))
        })
    }
}

/// Image types with access modes, or channel orders with channel types.
type Pairs = BTreeSet<(u64, u64)>;

fn pairs_of(formats: &[ImageFormat]) -> Pairs {
    formats.iter().map(|format| (format.channel_order.into(), format.channel_type.into())).collect()
}

fn format_groups(formats: &Pairs) -> Vec<FormatGroup> {
    let mut groups = Vec::new();
    for (channel_orders, channel_types) in fold(formats, &CHANNEL_ORDER, &CHANNEL_TYPE) {
        groups.push(FormatGroup { channel_orders, channel_types, ..Default::default() });
    }
    groups
}

/// Writes a set of pairs as products: the left values that share the same right values go together.
fn fold(pairs: &Pairs, left_names: &Names, right_names: &Names) -> Vec<(Vec<Code>, Vec<Code>)> {
    let mut rights_by_left: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
    for &(left, right) in pairs {
        rights_by_left.entry(left).or_default().push(right);
    }
    let mut lefts_by_rights: BTreeMap<Vec<u64>, Vec<u64>> = BTreeMap::new();
    for (left, rights) in rights_by_left {
        lefts_by_rights.entry(rights).or_default().push(left);
    }
    let codes = |names, values: Vec<u64>| values.into_iter().map(|value| Code::of(names, value)).collect();
    lefts_by_rights.into_iter().map(|(rights, lefts)| (codes(left_names, lefts), codes(right_names, rights))).collect()
}

impl Code {
    pub fn of(names: &Names, value: u64) -> Self {
        Self(names.by_value(value).map_or_else(|| names.symbol(value).into(), |name| name.symbol.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Code {
    /// Points into the catalogue where it can: a device repeats these names hundreds of times.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);
        let Borrowed(symbol) = Borrowed::deserialize(deserializer)?;
        for names in [&CHANNEL_TYPE, &CHANNEL_ORDER, &IMAGE_TYPE, &IMAGE_ACCESS] {
            if let Some(name) = names.0.iter().find(|name| name.symbol == symbol) {
                return Ok(Self(Cow::Borrowed(name.symbol)));
            }
        }
        Ok(Self(Cow::Owned(symbol.into_owned())))
    }
}
