//! The image formats that a device supports, folded so that a dump stays short.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Failure, record};
use crate::catalogue::Names;
use crate::catalogue::names::{CHANNEL_ORDER, CHANNEL_TYPE, IMAGE_ACCESS, IMAGE_TYPE};
use crate::order::{set, sorted_by};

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
        let answers = answers.into_iter().map(|(query, answer)| (query, answer.map(set)));
        let mut queries_by_answer: Vec<(_, Vec<(u64, u64)>)> = Vec::new();
        for (query, answer) in sorted_by(answers, |a, b| a.0.cmp(&b.0)) {
            let pair = (query.image_type.into(), query.access);
            match queries_by_answer.iter_mut().find(|(known, _)| *known == answer) {
                Some((_, queries)) => queries.push(pair),
                None => queries_by_answer.push((answer, vec![pair])),
            }
        }
        let mut supports = Vec::new();
        for (answer, queries) in queries_by_answer {
            let pairs = answer.iter().flatten().map(|format| (format.channel_order.into(), format.channel_type.into()));
            let formats: Vec<_> = fold(pairs, &CHANNEL_ORDER, &CHANNEL_TYPE)
                .map(|(channel_orders, channel_types)| FormatGroup {
                    channel_orders,
                    channel_types,
                    ..Default::default()
                })
                .collect();
            supports.extend(fold(queries, &IMAGE_TYPE, &IMAGE_ACCESS).map(|(image_types, access)| ImageSupport {
                image_types,
                access,
                formats: formats.clone(),
                error: answer.clone().err(),
                ..Default::default()
            }));
        }
        Self(supports)
    }

    /// The answer to one call, if it was recorded.
    pub fn answer(&self, query: ImageQuery) -> Option<&ImageSupport> {
        let (image_type, access) =
            (Code::of(&IMAGE_TYPE, query.image_type.into()), Code::of(&IMAGE_ACCESS, query.access));
        self.0.iter().find(|support| support.image_types.contains(&image_type) && support.access.contains(&access))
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

/// Writes a set of pairs as products: the left values that share the same right values go together.
fn fold(
    pairs: impl IntoIterator<Item = (u64, u64)>,
    left_names: &'static Names,
    right_names: &'static Names,
) -> impl Iterator<Item = (Vec<Code>, Vec<Code>)> {
    let pairs = set(pairs);
    let rows =
        pairs.chunk_by(|a, b| a.0 == b.0).map(|row| (row.iter().map(|pair| pair.1).collect::<Vec<_>>(), row[0].0));
    let product = |alike: &[(Vec<u64>, u64)]| {
        let lefts = alike.iter().map(|&(_, left)| Code::of(left_names, left));
        (lefts.collect(), alike[0].0.iter().map(|&right| Code::of(right_names, right)).collect())
    };
    set(rows).chunk_by(|a, b| a.0 == b.0).map(product).collect::<Vec<_>>().into_iter()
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
        let mut known =
            [&CHANNEL_TYPE, &CHANNEL_ORDER, &IMAGE_TYPE, &IMAGE_ACCESS].into_iter().flat_map(|names| names.0);
        Ok(Self(
            known
                .find(|name| name.symbol == symbol)
                .map_or_else(|| symbol.into_owned().into(), |name| name.symbol.into()),
        ))
    }
}
