//! AMD's chips and driver stacks.
//!
//! Targets are spelled as in LLVM's AMDGPU documentation, and GCN generations are numbered as in CLRX.

use super::{DriverFamily, Identity, Vendor};
use crate::catalogue::Key;
use crate::report::{BinaryFormat, DeviceRef, Subject};

/// Each target with the code names that AMD's and Mesa's drivers give it.
const CODE_NAMES: &[(&str, &str)] = &[
    ("cedar", "palm loveland"),
    ("redwood", ""),
    ("juniper", ""),
    ("cypress", "hemlock"),
    ("sumo", "sumo2 beavercreek winterpark"),
    ("barts", ""),
    ("turks", ""),
    ("caicos", ""),
    ("cayman", "aruba devastator scrapper"),
    ("gfx600", "tahiti"),
    ("gfx601", "pitcairn verde capeverde"),
    ("gfx602", "oland hainan"),
    ("gfx700", "kaveri spectre spooky"),
    ("gfx701", "hawaii"),
    ("gfx703", "kabini kalindi mullins"),
    ("gfx704", "bonaire"),
    ("gfx801", "carrizo"),
    ("gfx802", "iceland topaz tonga"),
    // AMD's own drivers call Polaris 12 "gfx804", which LLVM does not know.
    ("gfx803", "fiji ellesmere baffin lexa gfx804 vegam"),
    ("gfx803", "polaris10 polaris11 polaris12 polaris20 polaris21 polaris22"),
    ("gfx805", "tongapro"),
    ("gfx810", "stoney"),
    // The odd numbers are older spellings of "with XNACK".
    ("gfx900", "vega10 gfx901"),
    ("gfx902", "raven picasso gfx903"),
    ("gfx904", "vega12 gfx905"),
    ("gfx906", "vega20 gfx907"),
    ("gfx908", "arcturus mi100"),
    ("gfx909", "raven2"),
    ("gfx90a", "aldebaran mi200"),
    ("gfx90c", "renoir"),
    ("gfx1010", "navi10"),
    ("gfx1011", "navi12"),
    ("gfx1012", "navi14"),
    ("gfx1013", "cyan_skillfish"),
    ("gfx1030", "navi21 sienna_cichlid"),
    ("gfx1031", "navi22 navy_flounder"),
    ("gfx1032", "navi23 dimgrey_cavefish"),
    ("gfx1033", "vangogh"),
    ("gfx1034", "navi24 beige_goby"),
    ("gfx1035", "rembrandt yellow_carp"),
    ("gfx1036", "raphael_mendocino"),
    ("gfx1100", "navi31"),
    ("gfx1101", "navi32"),
    ("gfx1102", "navi33"),
    ("gfx1103", "phoenix phoenix2 gfx1103_r1 gfx1103_r2"),
    ("gfx1150", "strix1"),
    ("gfx1151", "strix_halo"),
    ("gfx1152", "krackan1"),
    ("gfx1200", "navi44"),
    ("gfx1201", "navi48"),
];

pub fn identify(found: DeviceRef) -> Identity {
    let target = found.device.name().and_then(target);
    let generation = match &target {
        Some(target) => generation(target),
        // Drivers disagree on the minor number, and several architectures share each later major one.
        None => found
            .device
            .number(Key::CL_DEVICE_GFXIP_MAJOR_AMD)
            .filter(|major| (6..=8).contains(major))
            .map(|major| (major, 0, 0)),
    };
    let architecture = match &target {
        Some(target) => architecture_of_target(target),
        None => generation.and_then(architecture),
    };
    let stack = stack(found, generation.map(|(major, ..)| major));
    Identity { architecture: architecture.map(Into::into), target, stack }
}

/// Reads `gfx906:sramecc+:xnack-`, `Ellesmere`, `AMD RAVEN (DRM 3.35.0, …)` and `… (radeonsi, navi33, …)`.
pub fn target(name: &str) -> Option<String> {
    // Mesa ends a name with versions, and a kernel's can hold any word.
    let name = name.split("DRM ").next()?.split("LLVM ").next()?.to_ascii_lowercase();
    name.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).find_map(|word| {
        let known =
            CODE_NAMES.iter().find(|(target, names)| word == *target || names.split(' ').any(|name| name == word));
        known.map(|row| row.0).or(generation(word).map(|_| word)).map(Into::into)
    })
}

pub fn architecture_of_target(target: &str) -> Option<&'static str> {
    match target {
        _ if target.starts_with("gfx") => architecture(generation(target)?),
        "cayman" => Some("TeraScale 3"),
        _ => Some("TeraScale 2"),
    }
}

/// The major number, minor number and stepping of a target such as `gfx90a`.
fn generation(target: &str) -> Option<(u64, u32, u32)> {
    let mut digits = target.strip_prefix("gfx").filter(|digits| digits.len() <= 4)?.chars();
    let (stepping, minor) = (digits.next_back()?.to_digit(16)?, digits.next_back()?.to_digit(16)?);
    Some((digits.as_str().parse().ok()?, minor, stepping))
}

fn architecture(generation: (u64, u32, u32)) -> Option<&'static str> {
    Some(match generation {
        (6, ..) => "GCN 1.0",
        (7, ..) => "GCN 1.1",
        (8, ..) => "GCN 1.2",
        (9, 0, 8) => "CDNA 1",
        (9, 0, 0xA) => "CDNA 2",
        (9, 0, _) => "GCN 1.4",
        (9, 4, _) => "CDNA 3",
        (9, 5, _) => "CDNA 4",
        (10, 0 | 1, _) => "RDNA 1",
        (10, 3, _) => "RDNA 2",
        (11, 0, _) => "RDNA 3",
        (11, 5, _) => "RDNA 3.5",
        (11, 7, _) => "RDNA 4m",
        (12, 0, _) => "RDNA 4",
        (12, 5, _) => "CDNA 5",
        (13, 1, _) => "RDNA 5",
        _ => return None,
    })
}

/// The format of the test kernel's binary, where there is one, outranks what the versions imply.
fn stack(found: DeviceRef, major: Option<u64>) -> Option<String> {
    let (name, implied) = match DriverFamily::of_platform(found.platform)? {
        DriverFamily::Clover => ("Mesa Clover", Some(BinaryFormat::Gallium)),
        DriverFamily::Rusticl => ("Mesa rusticl", Some(BinaryFormat::SpirV)),
        DriverFamily::Maker(Vendor::Amd) => own_stack(found, major)?,
        _ => return None,
    };
    let seen = found.device.probe.as_ref().and_then(|probe| probe.binary_format.clone());
    let format = seen.filter(|format| !matches!(format, BinaryFormat::Unrecognised | BinaryFormat::Elf)).or(implied);
    Some(format.map_or_else(|| name.into(), |format| format!("{name} ({} binaries)", format.title())))
}

/// AMD's driver versions end in the runtime and the compiler, such as `(HSA1.1,LC)` or `(PAL,HSAIL)`.
fn own_stack(found: DeviceRef, major: Option<u64>) -> Option<(&'static str, Option<BinaryFormat>)> {
    /// The first release to compile for GCN 1.1 and later into the OpenCL 2.0 format.
    const OPENCL2_FORMAT_SINCE: (u32, u32) = (2004, 6);
    let driver = found.device.text(Key::CL_DRIVER_VERSION)?;
    let format = Some(if driver.contains(",LC") { BinaryFormat::Rocm } else { BinaryFormat::AmdOpencl2 });
    if driver.contains("(HSA") {
        return Some(("ROCm", format));
    }
    if driver.contains("(PAL") {
        return Some(("PAL", format));
    }
    let bracketed = found.platform.text(Key::CL_PLATFORM_VERSION).and_then(|version| version.split('(').nth(1));
    let format = release(bracketed.unwrap_or(driver)).map(|release| {
        let is_newer = release >= OPENCL2_FORMAT_SINCE && major >= Some(7);
        if is_newer { BinaryFormat::AmdOpencl2 } else { BinaryFormat::AmdCatalyst }
    });
    Some(("Catalyst", format))
}

fn release(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
