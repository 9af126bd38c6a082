//! Maps from properties to their values or failures, in the catalogue's order.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{Failure, Unknown, Value};
use crate::catalogue::Key;

pub type Properties = PropertyMap<Value>;
pub type Errors = PropertyMap<Failure>;

#[derive(Clone, Debug, PartialEq)]
pub struct PropertyMap<T> {
    /// Sorted by key: ten thousand devices fit in memory, and a look-up is a short search.
    known: Vec<(Key, T)>,
    /// Properties that this release's catalogue lacks.
    pub unknown: Unknown,
}

impl<T> Default for PropertyMap<T> {
    fn default() -> Self {
        Self { known: Vec::new(), unknown: Unknown::new() }
    }
}

impl<T> PropertyMap<T> {
    pub fn get(&self, key: Key) -> Option<&T> {
        self.find(key).ok().map(|index| &self.known[index].1)
    }

    pub fn insert(&mut self, key: Key, entry: T) {
        match self.find(key) {
            Ok(index) => self.known[index].1 = entry,
            Err(index) => self.known.insert(index, (key, entry)),
        }
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.find(key).ok().map(|index| self.known.remove(index).1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.known.iter().map(|(key, entry)| (*key, entry))
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.unknown.is_empty()
    }

    fn find(&self, key: Key) -> Result<usize, usize> {
        self.known.binary_search_by_key(&key, |entry| entry.0)
    }
}

impl<T> FromIterator<(Key, T)> for PropertyMap<T> {
    fn from_iter<I: IntoIterator<Item = (Key, T)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (key, entry) in entries {
            map.insert(key, entry);
        }
        map
    }
}

/// What a property maps to. Its JSON depends on the property's type.
pub trait Entry: Sized {
    fn write(&self, key: Key) -> Json;
    fn read<'de, A: MapAccess<'de>>(key: Key, map: &mut A) -> Result<Self, A::Error>;
}

impl Entry for Value {
    fn write(&self, key: Key) -> Json {
        self.to_json(key.ty)
    }

    fn read<'de, A: MapAccess<'de>>(key: Key, map: &mut A) -> Result<Self, A::Error> {
        Ok(Value::from_json(key.ty, map.next_value()?))
    }
}

impl Entry for Failure {
    fn write(&self, _: Key) -> Json {
        self.to_string().into()
    }

    fn read<'de, A: MapAccess<'de>>(_: Key, map: &mut A) -> Result<Self, A::Error> {
        map.next_value()
    }
}

impl<T: Entry> Serialize for PropertyMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.known.len() + self.unknown.len()))?;
        for (key, entry) in self.iter() {
            map.serialize_entry(key.name, &entry.write(key))?;
        }
        for (name, json) in &self.unknown {
            map.serialize_entry(name, json)?;
        }
        map.end()
    }
}

impl<'de, T: Entry> Deserialize<'de> for PropertyMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MapVisitor(PhantomData))
    }
}

const LOOK_AHEAD: usize = 8;

struct MapVisitor<T>(PhantomData<T>);

/// A member's name, borrowed from the input unless it holds an escape.
#[derive(Deserialize)]
struct MemberName<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);

impl<'de, T: Entry> Visitor<'de> for MapVisitor<T> {
    type Value = PropertyMap<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object keyed by property names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut map = PropertyMap::default();
        while let Some(MemberName(name)) = members.next_key()? {
            // A dump follows the catalogue's order, so a short walk usually spares a hash and a search.
            let next = map.known.last().map_or(0, |&(last, _)| last as usize + 1);
            if let Some(&key) = Key::ALL[next..].iter().take(LOOK_AHEAD).find(|key| key.name == name) {
                map.known.push((key, T::read(key, &mut members)?));
            } else if let Some(key) = Key::from_name(&name) {
                map.insert(key, T::read(key, &mut members)?);
            } else {
                map.unknown.insert(name.into_owned(), members.next_value()?);
            }
        }
        map.known.shrink_to_fit();
        Ok(map)
    }
}
