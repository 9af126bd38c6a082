//! What grouping and pairing need to know about a report. It is worked out once, and a page can keep it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use itertools::Itertools;

use super::fingerprint::Fingerprint;
use super::preference::{DeviceKind, in_order_of_use};
use crate::catalogue::{Key, Nature};
use crate::compare::Abilities;
use crate::compare::noise::{NOISY, NoisyNumbers};
use crate::compare::sections::{capture_fingerprint, program_failures, program_fingerprint};
use crate::diagnose::verdict::{Part, State, Verdict};
use crate::diagnose::{self, Finding, Severity};
use crate::report::identity::{Vendor, identify};
use crate::report::{CaptureSummary, Device, DeviceRef, PciAddress, Position, Report, Subject, Value};

#[derive(Debug)]
pub struct Inventory {
    findings: Vec<Finding>,
    problem_ids: Vec<&'static str>,
    /// Equal for reports whose watched programs met the same, and whose captured launches gave the same.
    pub(super) program: [Option<u64>; 2],
    /// The calls and builds that failed in it. `None` unless a program was watched.
    pub(super) program_failures: Option<Rc<BTreeSet<String>>>,
    pub(super) has_overflowed: bool,
    pub(super) capture: Option<Rc<CaptureSummary>>,
    /// In the report's order, as are the devices.
    pub(super) platforms: Vec<Fingerprint>,
    pub(super) devices: Vec<DeviceTraits>,
}

/// What tells one device from another.
#[derive(Debug)]
pub struct DeviceTraits {
    pub position: Position,
    /// Its place in the order in which programs prefer the machine's devices.
    pub rank: usize,
    pub fingerprint: Fingerprint,
    pub noisy_numbers: NoisyNumbers,
    /// A hash of its slot and its identifiers.
    pub individuality: u64,
    pub kind: DeviceKind,
    /// With single spaces.
    pub name: String,
    pub name_without_versions: String,
    /// False where `name` is a stand-in. hashcat's log gives only the board's name for AMD devices.
    pub has_own_name: bool,
    /// The name ended a paste, and may be only the start of the driver's.
    pub name_may_go_on: bool,
    pub board_name: Option<String>,
    pub platform: String,
    pub platform_without_versions: String,
    pub address: Option<PciAddress>,
    /// The vendor and device ids that the system gives for that address.
    pub pci_id: Option<String>,
    /// Of a GPU.
    pub vendor: Option<Vendor>,
    /// The compiler's name for the chip, which is the same under every driver.
    pub target: Option<String>,
    pub compute_units: Option<u64>,
    pub memory: Option<u64>,
    abilities: Rc<Abilities>,
}

impl Inventory {
    pub fn of(report: &Report) -> Self {
        let findings = diagnose::findings(report);
        let problem_ids: BTreeSet<_> = problems(&findings).map(|finding| finding.id).collect();
        let pci_ids = pci_ids(report);
        let failing = Verdict::of(report, &findings).parts.into_iter().filter(|judged| judged.state == State::Fails);
        let mut faults: HashMap<Part, String> = failing.map(|judged| (judged.part, judged.evidence)).collect();
        let ranks: HashMap<Position, usize> = in_order_of_use(report).into_iter().zip(0..).collect();
        Self {
            problem_ids: problem_ids.into_iter().collect(),
            findings,
            program: [
                report.program.as_ref().map(program_fingerprint),
                report.capture.as_ref().map(capture_fingerprint),
            ],
            has_overflowed: report.program.as_ref().is_some_and(|program| program.overflowed),
            capture: report.capture.clone().map(Rc::new),
            program_failures: report.program.as_ref().and_then(program_failures).map(Rc::new),
            platforms: report.platforms.iter().map(Fingerprint::of_platform).collect(),
            devices: report
                .devices()
                .map(|at| {
                    DeviceTraits::of(at, ranks[&at.position], faults.remove(&Part::Device(at.position)), &pci_ids)
                })
                .collect(),
        }
    }

    /// All the report's findings, the gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Its errors and warnings.
    pub(in crate::compare) fn problems(&self) -> impl Iterator<Item = &Finding> {
        problems(&self.findings)
    }

    /// The ids of those of one severity, each once and in their order.
    pub(in crate::compare) fn ids_of(&self, severity: Severity) -> Vec<&'static str> {
        let findings = self.problems().filter(|finding| finding.severity == severity);
        findings.map(|finding| finding.id).unique().collect()
    }

    /// The ids of them all, sorted and each once.
    pub(super) fn problem_ids(&self) -> &[&'static str] {
        &self.problem_ids
    }

    pub(in crate::compare) fn abilities(&self, position: Position) -> Option<Rc<Abilities>> {
        Some(self.device(position)?.abilities.clone())
    }

    pub(super) fn device(&self, position: Position) -> Option<&DeviceTraits> {
        let index = self.devices.binary_search_by_key(&position, |device| device.position).ok()?;
        Some(&self.devices[index])
    }
}

fn problems(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| finding.severity != Severity::Note)
}

fn pci_ids(report: &Report) -> HashMap<PciAddress, &str> {
    let gpus = report.host.iter().flat_map(|host| &host.gpus).flatten();
    gpus.filter_map(|gpu| Some((PciAddress::parse(gpu.address.as_ref()?)?, gpu.id.as_str()))).collect()
}

impl DeviceTraits {
    fn of(at: DeviceRef, rank: usize, fault: Option<String>, pci_ids: &HashMap<PciAddress, &str>) -> Self {
        let platform = at.platform.name().unwrap_or_default();
        let address = address(at.device);
        let board_name = at.device.text(Key::CL_DEVICE_BOARD_NAME_AMD).filter(|name| !name.is_empty());
        let has_own_name = at.device.name().is_some();
        let name = if has_own_name { at.name() } else { board_name.unwrap_or(at.name()) };
        Self {
            position: at.position,
            rank,
            fingerprint: Fingerprint::of(at),
            noisy_numbers: NOISY.map(|key| at.device.number(key)),
            individuality: individuality(at.device),
            kind: DeviceKind::of(at),
            name: name.split_whitespace().collect::<Vec<_>>().join(" "),
            name_without_versions: without_versions(name),
            has_own_name,
            name_may_go_on: at.may_go_on(Key::CL_DEVICE_NAME),
            board_name: board_name.map(Into::into),
            platform: platform.into(),
            platform_without_versions: without_versions(platform),
            address,
            pci_id: address.and_then(|address| pci_ids.get(&address)).map(|id| id.to_string()),
            vendor: Vendor::of_gpu(at.platform, at.device),
            target: identify(at).target,
            abilities: Rc::new(Abilities::of(at, fault)),
            compute_units: at.device.number(Key::CL_DEVICE_MAX_COMPUTE_UNITS),
            memory: at.device.number(Key::CL_DEVICE_GLOBAL_MEM_SIZE),
        }
    }
}

fn individuality(device: &Device) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (key, _) in device.properties.iter() {
        if matches!(key.nature, Nature::Location | Nature::Identifier) {
            (key, device.reading(key)).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// From whichever property gives it. A domain that is not given is taken to be 0, so that all of them agree.
fn address(device: &Device) -> Option<PciAddress> {
    for key in [Key::CL_DEVICE_PCI_BUS_INFO_KHR, Key::CL_DEVICE_TOPOLOGY_AMD] {
        if let Some(&Value::Pci(address)) = device.properties.get(key) {
            return Some(PciAddress { domain: address.domain.or(Some(0)), ..address });
        }
    }
    let number = |key| u32::try_from(device.number(key)?).ok();
    let slot = number(Key::CL_DEVICE_PCI_SLOT_ID_NV)?;
    Some(PciAddress {
        domain: number(Key::CL_DEVICE_PCI_DOMAIN_ID_NV).or(Some(0)),
        bus: number(Key::CL_DEVICE_PCI_BUS_ID_NV)?,
        device: slot >> 3,
        function: slot & 7,
    })
}

/// The words of a name, less those with a dot between digits. A model number such as `6800` has none, and stays.
fn without_versions(name: &str) -> String {
    let is_version = |word: &str| {
        word.as_bytes()
            .windows(3)
            .any(|three| three[0].is_ascii_digit() && three[1] == b'.' && three[2].is_ascii_digit())
    };
    let words = name.split(|c: char| c.is_whitespace() || "(),/".contains(c));
    words.filter(|word| !word.is_empty() && !is_version(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::without_versions;

    #[test]
    fn versions_leave_a_name_and_model_numbers_stay() {
        let cases = [
            ("llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe LLVM 256 bits"),
            ("AMD RX 6800 (navi21, LLVM 13.0.1, DRM 3.44, 5.16.12-zen1-1-zen)", "AMD RX 6800 navi21 LLVM DRM"),
            ("AMD TAHITI (DRM 2.43.0 / 4.4.0-21-generic)", "AMD TAHITI DRM"),
            ("gfx1030", "gfx1030"),
        ];
        for (name, expected) in cases {
            assert_eq!(without_versions(name), expected);
        }
    }
}
