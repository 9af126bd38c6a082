//! A report with what every rule needs to know about it: what works, and what is missing.

use std::sync::LazyLock;

use super::Severity;
use super::wording::{code, file_name};
use crate::catalogue::Key;
use crate::evidence::gpu_name;
use crate::identity::{DriverFamily, Vendor};
use crate::report::{
    Device, Driver, DriverProblem, Enclosure, Failure, Gpu, Host, Library, Loader, Node, Platform, ProbeFailure,
    ProbeStep, Registration, Report, Subject, System,
};

/// Rules compare the entries of one list with those of another, so they read no more of each than this.
const LONGEST_LIST: usize = 64;

pub fn bounded<T>(list: &[T]) -> &[T] {
    &list[..list.len().min(LONGEST_LIST)]
}

pub fn recorded<T>(list: &Option<Vec<T>>) -> &[T] {
    bounded(list.as_deref().unwrap_or_default())
}

pub struct Case<'a> {
    pub report: &'a Report,
    /// Empty for a pasted report, as is the loader when it was not recorded.
    pub host: &'a Host,
    pub loader: &'a Loader,
    pub drivers: &'a [Driver],
    pub platforms: &'a [Platform],
    pub something_works: bool,
    pub gpu_works: bool,
    /// The makers of the GPUs that are listed, working or not.
    listed: Vec<Vendor>,
    /// The drivers that were loaded and asked for their devices.
    ran: Vec<DriverFamily>,
    /// The best maker among the GPUs that work.
    best: Option<Vendor>,
}

impl<'a> Case<'a> {
    pub fn new(report: &'a Report) -> Self {
        static UNRECORDED: LazyLock<(Host, Loader)> = LazyLock::new(Default::default);
        let mut case = Self {
            report,
            host: report.host.as_ref().unwrap_or(&UNRECORDED.0),
            loader: report.loader.as_ref().unwrap_or(&UNRECORDED.1),
            drivers: recorded(&report.drivers),
            platforms: bounded(&report.platforms),
            something_works: false,
            gpu_works: false,
            listed: Vec::new(),
            ran: Vec::new(),
            best: None,
        };
        let loaded =
            case.drivers.iter().filter(|driver| matches!(driver.problem, None | Some(DriverProblem::NoPlatform)));
        let families =
            loaded.map(|driver| case.family_of(driver)).chain(case.platforms.iter().map(DriverFamily::of_platform));
        case.ran = families.flatten().collect();
        for (index, platform) in case.platforms.iter().enumerate() {
            let reachable = case.driver_of(index).is_none_or(|driver| !driver.only_alone);
            case.something_works |= platform.announced_devices > Some(platform.devices.len());
            for device in &platform.devices {
                let vendor = Vendor::of_gpu(platform, device);
                case.listed.extend(vendor);
                if reachable && works(device) {
                    case.something_works = true;
                    case.gpu_works |=
                        device.is_gpu().unwrap_or(DriverFamily::of_platform(platform) != Some(DriverFamily::Pocl));
                    case.best = case.best.max(vendor);
                }
            }
        }
        case
    }

    pub fn devices(&self) -> impl Iterator<Item = (&'a Platform, &'a Device)> + use<'a> {
        self.platforms.iter().flat_map(|platform| platform.devices.iter().map(move |device| (platform, device)))
    }

    pub fn runs_on(&self, system: System) -> bool {
        self.host.system == Some(system)
    }

    pub fn inside(&self, enclosure: Enclosure) -> bool {
        recorded(&self.host.inside).contains(&enclosure)
    }

    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.host.variables.as_ref()?.get(name).map(String::as_str)
    }

    /// Each `.icd` file in the system's directory, with the library that it names.
    pub fn system_entries(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let entries = self.host.system_entries.iter().flatten().take(LONGEST_LIST);
        entries.map(|(file, library)| (file.as_str(), library.as_str()))
    }

    pub fn nodes(&self) -> &'a [Node] {
        recorded(&self.host.nodes)
    }

    /// The first line that a driver or the loader printed with these words in it.
    pub fn printed(&self, words: &str) -> Option<&'a str> {
        self.report.output.iter().find(|line| line.contains(words)).map(|line| line.trim())
    }

    /// What comes before a command that needs root.
    pub fn sudo(&self) -> &'static str {
        if self.host.privileged || self.inside(Enclosure::Termux) { "" } else { "sudo " }
    }

    pub fn loader_file(&self) -> Option<&'a Library> {
        let path = self.loader.path.as_deref()?;
        recorded(&self.host.loaders).iter().find(|library| library.is_at(path))
    }

    pub fn has_icd_loader(&self) -> bool {
        let is_one = |file: &Library| file.vendors.is_some() || !recorded(&file.reads).is_empty();
        self.loader.name.is_some() || self.loader_file().is_some_and(is_one)
    }

    /// Whether the loader in use knows a variable, by its file or else by its name.
    pub fn loader_reads(&self, variable: &str) -> Option<bool> {
        if let Some(known) = self.loader_file().and_then(|file| file.reads.as_ref()) {
            return Some(known.iter().any(|name| name == variable));
        }
        let vendor = self.loader.vendor.as_deref()?;
        let is_ocl_icd = vendor.contains("OCL Icd");
        let ignored = if is_ocl_icd { "OCL_ICD_FILENAMES" } else { "OPENCL_VENDOR_PATH" };
        (is_ocl_icd || vendor.contains("Khronos")).then_some(variable != ignored)
    }

    /// It is named by a variable that the loader in use does not read.
    pub fn is_ignored(&self, driver: &Driver) -> bool {
        driver.registered_by == Registration::Variable && self.loader_reads(&driver.entry) == Some(false)
    }

    pub fn other_loaders(&self) -> impl Iterator<Item = &'a Library> + use<'a> {
        let used = self.loader.path.as_deref();
        recorded(&self.host.loaders).iter().filter(move |library| used.is_none_or(|path| !library.is_at(path)))
    }

    pub fn driver_of(&self, platform: usize) -> Option<&'a Driver> {
        self.drivers.iter().find(|driver| bounded(&driver.platforms).contains(&platform))
    }

    pub fn family_of(&self, driver: &Driver) -> Option<DriverFamily> {
        DriverFamily::of_library(&driver.library)
            .or_else(|| DriverFamily::of_platform(self.platforms.get(*driver.platforms.first()?)?))
    }

    pub fn ran(&self, family: DriverFamily) -> bool {
        self.ran.contains(&family)
    }

    /// Whether it ran and listed no device.
    pub fn is_empty(&self, family: DriverFamily) -> bool {
        self.ran(family)
            && !self.platforms.iter().any(|it| !it.devices.is_empty() && DriverFamily::of_platform(it) == Some(family))
    }

    /// The maker's GPUs that a current driver could use.
    pub fn gpus(&self, vendor: Vendor) -> impl Iterator<Item = &'a Gpu> + use<'a> {
        recorded(&self.host.gpus).iter().filter(move |gpu| compute_vendor(gpu) == Some(vendor))
    }

    pub fn listed(&self, vendor: Vendor) -> usize {
        self.listed.iter().filter(|&&listed| listed == vendor).count()
    }

    /// The machine has a GPU of that maker, and no platform lists one.
    pub fn is_missing(&self, vendor: Vendor) -> bool {
        let has_node = || self.nodes().iter().any(|node| node_vendor(node) == Some(vendor));
        self.listed(vendor) == 0 && (self.gpus(vendor).next().is_some() || (self.has_no_bus() && has_node()))
    }

    /// The PCI bus is hidden, or it has no display device, as in a sandbox.
    fn has_no_bus(&self) -> bool {
        recorded(&self.host.gpus).is_empty()
    }

    pub fn missing(&self) -> impl Iterator<Item = Vendor> {
        Vendor::ALL.into_iter().filter(|&vendor| self.is_missing(vendor))
    }

    /// Something that a user would expect to find is not there.
    pub fn is_lacking(&self) -> bool {
        !self.something_works || self.missing().next().is_some()
    }

    /// Such as "the NVIDIA GPU `10de:2330`".
    pub fn name_gpu(&self, vendor: Vendor) -> String {
        match self.gpus(vendor).next() {
            Some(gpu) => format!("the GPU {}", code(&gpu_name(gpu))),
            None => format!("the {} GPU", vendor.name()),
        }
    }

    /// How grave it is that a maker's GPU is missing. An idle integrated GPU beside a working card is no error.
    pub fn severity_without(&self, vendor: Vendor) -> Severity {
        if self.best >= Some(vendor) { Severity::Warning } else { Severity::Error }
    }

    /// How grave it is that a registered driver does not load: an error unless it is a mere leftover.
    pub fn severity_of_broken(&self, family: Option<DriverFamily>) -> Severity {
        match family.and_then(DriverFamily::vendor) {
            _ if !self.something_works => Severity::Error,
            Some(vendor) if self.listed(vendor) > 0 => Severity::Warning,
            Some(vendor) if self.is_missing(vendor) => self.severity_without(vendor),
            Some(_) if !self.has_no_bus() => Severity::Warning,
            _ if self.gpu_works => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// How grave it is that a sound driver is not used.
    pub fn severity_of_unused(&self, family: Option<DriverFamily>) -> Severity {
        let missing = family.and_then(DriverFamily::vendor).filter(|&vendor| self.is_missing(vendor));
        missing.map_or(self.error_or(Severity::Note), |vendor| self.severity_without(vendor))
    }

    /// The version of NVIDIA's kernel module, when it is loaded.
    pub fn nvidia_module(&self) -> Option<&str> {
        self.host.modules.as_ref()?.get("nvidia").map(String::as_str)
    }

    pub fn has_pre_vega_gpu(&self) -> bool {
        self.gpus(Vendor::Amd).filter_map(|gpu| gpu.ids()).any(|(_, device)| {
            matches!(device, 0x1304..=0x131D | 0x6600..=0x666F | 0x6700..=0x685F | 0x6880..=0x699F | 0x6FDF)
                || matches!(device, 0x7300..=0x730F | 0x9800..=0x99FF)
        })
    }

    /// Broadwell (Gen8) to Ice Lake and Jasper Lake (Gen11).
    pub fn has_legacy_intel_gpu(&self) -> bool {
        let is_legacy = |[series, model]: [u8; 2]| {
            matches!(series, 0x0A | 0x16 | 0x19 | 0x1A | 0x22 | 0x31 | 0x3E | 0x45 | 0x4E | 0x59 | 0x5A | 0x87 | 0x8A)
                || series == 0x9B
                || [series, model] == [0x98, 0x40]
        };
        self.gpus(Vendor::Intel).filter_map(|gpu| gpu.ids()).any(|(_, device)| is_legacy(device.to_be_bytes()))
    }

    /// An error when nothing works, and otherwise this.
    pub fn error_or(&self, otherwise: Severity) -> Severity {
        if self.something_works { otherwise } else { Severity::Error }
    }
}

/// Why the test kernel did not run. A device that takes only binaries, as FPGAs do, has not failed.
pub fn probe_failure(device: &Device) -> Option<&ProbeFailure> {
    let failure = device.probe.as_ref()?.failure.as_ref()?;
    let harmless = match failure.step {
        ProbeStep::QueryKernel => true,
        ProbeStep::CreateProgram | ProbeStep::Build | ProbeStep::CreateKernel => lacks_compiler(device),
        _ => false,
    };
    (!harmless).then_some(failure)
}

pub fn lacks_compiler(device: &Device) -> bool {
    const COMPILER_NOT_AVAILABLE: Failure = Failure::Error(-3);
    let failure = device.probe.as_ref().and_then(|probe| probe.failure.as_ref());
    device.boolean(Key::CL_DEVICE_COMPILER_AVAILABLE) == Some(false)
        || failure.is_some_and(|failure| failure.error == COMPILER_NOT_AVAILABLE)
}

fn works(device: &Device) -> bool {
    device.boolean(Key::CL_DEVICE_AVAILABLE) != Some(false) && probe_failure(device).is_none()
}

/// Leaves out servers' display adapters, chips too old for any driver, and cards set aside for a virtual machine.
fn compute_vendor(gpu: &Gpu) -> Option<Vendor> {
    let (vendor, device) = gpu.ids()?;
    let vendor = Vendor::of_id(vendor.into())?;
    let too_old = match vendor {
        Vendor::Amd => matches!(device, 0x3000..=0x5FFF | 0x7100..=0x72FF | 0x7900..=0x79FF | 0x9400..=0x97FF),
        Vendor::Intel => matches!(device, 0..=0x0A2F | 0x0C00..=0x0FFF | 0x2500..=0x2FFF | 0xA000..=0xA0FF),
        Vendor::Nvidia => false,
    };
    let set_aside = matches!(gpu.driver.as_deref(), Some("vfio-pci" | "pci-stub"));
    (!too_old && !set_aside).then_some(vendor)
}

pub fn node_vendor(node: &Node) -> Option<Vendor> {
    match (node.path.as_str(), node.driver.as_deref()) {
        ("/dev/kfd", _) | (_, Some("amdgpu" | "radeon")) => Some(Vendor::Amd),
        (_, Some("i915" | "xe")) => Some(Vendor::Intel),
        (path, _) => path.starts_with("/dev/nvidia").then_some(Vendor::Nvidia),
    }
}

/// What Android's linker says of a library that this process may not load.
pub const ANDROID_REFUSAL: &str = "is not accessible for the namespace";

/// The system's `.icd` files whose drivers the loader was not told about, and the libraries that they name.
pub fn unseen_entries<'a>(case: &Case<'a>) -> (Vec<&'a str>, Vec<&'a str>) {
    let is_seen = |library: &str| {
        DriverFamily::of_library(library).is_some_and(|family| case.ran(family))
            || case.drivers.iter().any(|driver| file_name(driver.library.trim()) == file_name(library))
    };
    case.system_entries().filter(|(_, library)| !is_seen(library)).unzip()
}

/// ocl-icd takes a value that is no directory for the name of a library.
pub fn is_wrong_vendors_path(driver: &Driver) -> bool {
    driver.entry == "OCL_ICD_VENDORS" && driver.problem == Some(DriverProblem::NotFound)
}
