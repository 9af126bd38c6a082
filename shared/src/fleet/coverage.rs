//! How many devices have each extension and OpenCL C feature.

use std::collections::HashMap;
use std::rc::Rc;

use crate::order::sorted_by;
use crate::report::{DeviceRef, Subject};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The most common first.
    pub extensions: Vec<Share>,
    /// The same. A device older than OpenCL 3.0 has the features that its version and extensions imply.
    pub features: Vec<Share>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    pub name: String,
    pub devices: Vec<usize>,
    /// How many devices' reports say either way.
    pub known: usize,
    /// Those devices, shared by all shares of one kind.
    recorded: Rc<[usize]>,
}

impl Share {
    /// The devices whose reports say that they lack it.
    pub fn lacking(&self) -> Vec<usize> {
        self.recorded.iter().copied().filter(|index| self.devices.binary_search(index).is_err()).collect()
    }

    /// Of the devices whose reports say. Only all of them make 100, and only none 0.
    pub fn percent(&self) -> usize {
        match self.devices.len() {
            0 => 0,
            with if with == self.known => 100,
            with => ((with * 200 / self.known).div_ceil(2)).clamp(1, 99),
        }
    }
}

pub fn coverage(devices: &[DeviceRef]) -> Coverage {
    Coverage {
        extensions: shares(devices, |at| Some(at.device.extensions()?.names().collect())),
        features: shares(devices, |at| at.device.features()),
    }
}

fn shares<'a>(devices: &[DeviceRef<'a>], list: fn(DeviceRef<'a>) -> Option<Vec<&'a str>>) -> Vec<Share> {
    let mut holders = HashMap::<&str, Vec<usize>>::new();
    let mut recorded = Vec::new();
    for (index, names) in devices.iter().enumerate().filter_map(|(index, &at)| Some((index, list(at)?))) {
        recorded.push(index);
        for name in names {
            let holders = holders.entry(name).or_default();
            // Some drivers list an extension twice.
            if holders.last() != Some(&index) {
                holders.push(index);
            }
        }
    }
    let recorded = Rc::<[usize]>::from(recorded);
    let share = |(name, devices): (&str, _)| Share {
        name: name.into(),
        devices,
        known: recorded.len(),
        recorded: recorded.clone(),
    };
    sorted_by(holders.into_iter().map(share), |a, b| b.devices.len().cmp(&a.devices.len()).then(a.name.cmp(&b.name)))
}
