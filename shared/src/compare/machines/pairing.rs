//! Finds each device's counterpart in another report.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::inventory::{DeviceKind, DeviceTraits};
use crate::compare::group_by;

/// The devices of a baseline machine and of another, as pairs and as the rest on either side.
pub struct Pairing<'a> {
    /// The baseline's device first.
    pub pairs: Vec<(&'a DeviceTraits, &'a DeviceTraits)>,
    pub only_in_baseline: Vec<&'a DeviceTraits>,
    pub only_in_other: Vec<&'a DeviceTraits>,
    /// The two look like one machine at two times, or like two nodes of one fleet.
    pub are_related: bool,
}

impl<'a> Pairing<'a> {
    /// The surest signs go first, and each device pairs once.
    pub fn new(baseline: Vec<&'a DeviceTraits>, other: Vec<&'a DeviceTraits>) -> Self {
        let is_gpu = |device: &&DeviceTraits| device.kind == DeviceKind::Gpu;
        let both_have_gpus = baseline.iter().any(is_gpu) && other.iter().any(is_gpu);
        let fewer_devices = baseline.len().min(other.len());
        let mut pairing =
            Self { pairs: Vec::new(), only_in_baseline: baseline, only_in_other: other, are_related: false };
        pairing.pair_by_strong_signs();
        // Any two machines may share a software device such as llvmpipe, so a GPU says the most.
        let share_a_gpu = pairing.pairs.iter().any(|(before, after)| is_gpu(before) || is_gpu(after));
        if pairing.pairs.is_empty() || (both_have_gpus && !share_a_gpu) {
            return pairing;
        }
        pairing.pair_by(|device| Some((family(device), device.address?)));
        pairing.pair_the_last_of_each_family();
        pairing.pairs.sort_by_key(|(device, _)| device.position);
        pairing.are_related = share_a_gpu || 2 * pairing.pairs.len() > fewer_devices;
        pairing
    }

    fn pair_by_strong_signs(&mut self) {
        self.pair_by(|device| Some((device.fingerprint, device.individuality)));
        self.pair_by(|device| Some((family(device), device.address?, &device.name_without_versions)));
        self.pair_by(|device| Some(device.fingerprint));
        self.pair_by(|device| Some((family(device), &device.name, device.compute_units, device.memory)));
        self.pair_by(|device| Some((family(device), &device.name)));
        self.pair_by(|device| Some((family(device), &device.name_without_versions)));
        // The same card in the same slot, whatever the driver calls it.
        self.pair_by(|device| Some((family(device), device.address?, device.pci_id.as_ref()?)));
        self.pair_by(|device| Some((family(device), device.board_name.as_ref()?)));
        // `clinfo --list` does not give a device's kind.
        self.pair_by(|device| Some((&device.platform_without_versions, &device.name_without_versions)));
        // Drivers rename their platforms too, and some logs name none.
        self.pair_by(|device| Some((device.kind, device.address?, &device.name_without_versions)));
        self.pair_by(|device| Some(&device.name_without_versions));
    }

    /// Pairs the remaining devices whose keys are equal, in the order of their reports.
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'a DeviceTraits) -> Option<K>) {
        if self.only_in_baseline.is_empty() || self.only_in_other.is_empty() {
            return;
        }
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, &device) in self.only_in_other.iter().enumerate() {
            if let Some(key) = key(device) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut others: Vec<_> = self.only_in_other.drain(..).map(Some).collect();
        for device in std::mem::take(&mut self.only_in_baseline) {
            let index = key(device).and_then(|key| waiting.get_mut(&key)?.pop_front());
            match index.and_then(|index| others[index].take()) {
                Some(counterpart) => self.pairs.push((device, counterpart)),
                None => self.only_in_baseline.push(device),
            }
        }
        self.only_in_other = others.into_iter().flatten().collect();
    }

    /// Where a platform has one device of a kind left on each side, the driver may have renamed it.
    fn pair_the_last_of_each_family(&mut self) {
        let baseline = last_of_each_family(&self.only_in_baseline);
        let other = last_of_each_family(&self.only_in_other);
        self.pair_by(|device| {
            let family = family(device);
            could_be_one_device(baseline.get(&family)?, other.get(&family)?).then_some(family)
        });
    }
}

/// A platform, and a kind of device on it.
type DeviceFamily<'a> = (&'a str, DeviceKind);

fn family(device: &DeviceTraits) -> DeviceFamily<'_> {
    (&device.platform_without_versions, device.kind)
}

fn last_of_each_family<'a>(devices: &[&'a DeviceTraits]) -> HashMap<DeviceFamily<'a>, &'a DeviceTraits> {
    let families = group_by(devices.iter().copied(), |&device| family(device));
    families.into_iter().filter(|members| members.len() == 1).map(|members| (family(members[0]), members[0])).collect()
}

fn could_be_one_device(before: &DeviceTraits, after: &DeviceTraits) -> bool {
    // Two with the same address would be a pair already.
    if before.address.is_some() && after.address.is_some() {
        return false;
    }
    let have_the_same_size =
        before.compute_units.is_some() && (before.compute_units, before.memory) == (after.compute_units, after.memory);
    before.kind == DeviceKind::Cpu || have_the_same_size
}
