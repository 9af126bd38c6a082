//! The device list: sorted, and narrowed by the filter.

use std::collections::HashSet;
use std::rc::Rc;

use shared::display::NaturalKey;
use shared::fleet::{Query, SortKey};
use shared::report::DeviceRef;
use shared::requirements::{Outcome, SyntaxError};
use shared::workspace::{DeviceId, Sort, SortBy, Subset};

use crate::library::Listed;

#[derive(Default)]
pub struct Listing {
    pub devices: Vec<Rc<Listed>>,
    /// How many are left out because their reports do not say.
    pub unknown: usize,
    /// A filter with an error lets everything through.
    pub error: Option<SyntaxError>,
}

impl Listing {
    pub fn new(devices: &[Rc<Listed>], filter: &str, subset: Option<&Subset>) -> Self {
        let mut listing = Self { devices: devices.to_vec(), ..Self::default() };
        if let Some(subset) = subset {
            let picked: HashSet<_> = subset.devices.iter().copied().collect();
            listing.devices.retain(|device| picked.contains(&device.id));
        }
        match (!filter.trim().is_empty()).then(|| Query::parse(filter)) {
            Some(Ok(query)) => listing.devices.retain(|device| {
                let outcome = match &query {
                    Query::Requirement(requirement) => device.at().map(|at| requirement.outcome(at)),
                    Query::Words(words) => {
                        Some(Some(words.iter().all(|word| device.searched_text().contains(word))).into())
                    }
                };
                listing.unknown += usize::from(outcome == Some(Outcome::Unknown));
                outcome == Some(Outcome::Meets)
            }),
            Some(Err(error)) => listing.error = Some(error),
            None => {}
        }
        listing
    }
}

pub fn sorted(devices: &[Rc<Listed>], sort: Option<Sort>) -> Vec<Rc<Listed>> {
    let Some(Sort { by, descending }) = sort else { return devices.to_vec() };
    let key = |device: &Rc<Listed>| match by {
        SortBy::Report => Some(SortKey::Text(NaturalKey::new(&device.source.entry.name))),
        SortBy::Findings => {
            let gravest = device.source.findings().first()?;
            Some(SortKey::Text(NaturalKey::new(&format!("{} {}", gravest.severity as u8, gravest.id))))
        }
        SortBy::Field(field) => field.sort_key(device.at()?),
    };
    let keys: Vec<_> = devices.iter().map(key).collect();
    order(&keys, descending).into_iter().map(|place| devices[place].clone()).collect()
}

/// The places of the keys, in order. Missing ones come last, in either direction.
pub fn order(keys: &[Option<SortKey>], descending: bool) -> Vec<usize> {
    shared::order::indices(keys.len(), &|a, b| {
        let by_key = if descending { keys[b].cmp(&keys[a]) } else { keys[a].cmp(&keys[b]) };
        keys[a].is_none().cmp(&keys[b].is_none()).then(by_key)
    })
}

/// The real devices among these, and their ids.
pub fn real(devices: &[Rc<Listed>]) -> (Vec<DeviceRef<'_>>, Vec<DeviceId>) {
    devices.iter().filter_map(|device| Some((device.at()?, device.id))).unzip()
}
