//! Builds the dump of a machine that cannot be staged, from the evidence that such machines give.

use clreport_shared::report::Report;
use serde_json::{Value as Json, json};

#[derive(Clone)]
pub struct Machine(pub Json);

/// A driver, and the GPU that it is for.
pub struct Stack {
    library: &'static str,
    platform: &'static str,
    device: &'static str,
    kind: &'static str,
    vendor_id: u32,
}

const GPU: &str = "CL_DEVICE_TYPE_GPU";

const fn stack(library: &'static str, platform: &'static str, device: &'static str, vendor_id: u32) -> Stack {
    Stack { library, platform, device, kind: GPU, vendor_id }
}

pub const NVIDIA: Stack = stack("libnvidia-opencl.so.1", "NVIDIA CUDA", "NVIDIA H100 80GB HBM3", 0x10DE);
pub const ROCM: Stack = stack("libamdocl64.so", "AMD Accelerated Parallel Processing", "gfx1030", 0x1002);
pub const INTEL: Stack = stack("libigdrcl.so", "Intel(R) OpenCL Graphics", "Intel(R) UHD Graphics 770", 0x8086);
pub const RUSTICL: Stack = stack("libRusticlOpenCL.so.1", "rusticl", "AMD Radeon RX 6800 (radeonsi, navi21)", 0x1002);
pub const CLOVER: Stack = stack("libMesaOpenCL.so.1", "Clover", "AMD Radeon RX 7600 (navi33)", 0x1002);
pub const ON_12: Stack = stack("OpenCLOn12.dll", "OpenCLOn12", "NVIDIA GeForce RTX 4090", 0x10DE);
pub const POCL: Stack =
    Stack { kind: "CL_DEVICE_TYPE_CPU", ..stack("libpocl.so.2", "Portable Computing Language", "cpu-znver3", 0x1022) };

pub const SYSTEM_LOADER: &str = "/usr/lib/x86_64-linux-gnu/libOpenCL.so.1";

/// Debian with ocl-icd, no GPU and no driver.
pub fn debian() -> Machine {
    let reads = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"];
    Machine(json!({
        "format": "clreport", "version": 1,
        "host": {
            "system": "linux", "distribution": ["debian"], "kernel": "6.1.0-18-amd64", "inside": [], "variables": {},
            "loaders": [{ "path": SYSTEM_LOADER, "reads": reads }], "unversioned_loader": true, "layers": [],
            "system_entries": {}, "driver_libraries": [], "gpus": [], "modules": {}, "nodes": [],
        },
        "loader": { "path": SYSTEM_LOADER, "supported_opencl": "3.0.0" },
        "drivers": [], "platforms": [], "incidents": [],
    }))
}

/// What an importer makes of clinfo's text: no host and no drivers.
pub fn paste() -> Machine {
    Machine(json!({ "format": "clreport", "version": 1, "source": { "format": "clinfo" }, "platforms": [] }))
}

/// Windows, macOS or Android, with that loader.
pub fn other_system(system: &str, loader: &str) -> Machine {
    debian()
        .set("/host", json!({ "system": system, "inside": [], "variables": {} }))
        .set("/loader", json!({ "path": loader }))
}

/// A machine with that many H100s on the bus, of which the driver lists the first few.
pub fn node_of_h100s(installed: usize, listed: usize) -> Machine {
    let mut machine = debian().h100().set("/host/gpus", json!([])).empty(&NVIDIA);
    for slot in 1..=installed {
        let address = format!("0000:{slot:02x}:00.0");
        machine = machine.push("/host/gpus", json!({ "id": "10de:2330", "driver": "nvidia", "address": address }));
        if slot <= listed {
            let properties = json!({ "CL_DEVICE_NAME": NVIDIA.device, "CL_DEVICE_PCI_BUS_INFO_KHR": address });
            machine = machine.push("/platforms/0/devices", json!({ "properties": properties }));
        }
    }
    machine
}

impl Machine {
    pub fn set(mut self, pointer: &str, value: Json) -> Self {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        self.0.pointer_mut(parent).unwrap()[name] = value;
        self
    }

    pub fn push(mut self, pointer: &str, value: Json) -> Self {
        if let Some(list) = self.0.pointer_mut(pointer) {
            list.as_array_mut().unwrap().push(value);
        }
        self
    }

    pub fn variable(self, name: &str, value: &str) -> Self {
        self.set(&format!("/host/variables/{name}"), json!(value))
    }

    pub fn package(self, name: &str, version: &str) -> Self {
        self.set("/host/packages", json!({ name: version }))
    }

    pub fn inside(self, enclosure: &str) -> Self {
        self.push("/host/inside", json!(enclosure))
    }

    pub fn gpu(self, id: &str, driver: Option<&str>) -> Self {
        self.push("/host/gpus", json!({ "id": id, "driver": driver }))
    }

    pub fn node(self, path: &str, driver: Option<&str>, access: &str) -> Self {
        self.push(
            "/host/nodes",
            json!({ "path": path, "driver": driver, "access": access, "group": "render", "mode": "660" }),
        )
    }

    /// An H100 with a sound kernel driver.
    pub fn h100(self) -> Self {
        let machine = self.gpu("10de:2330", Some("nvidia"));
        let machine = machine.set("/host/modules", json!({ "nvidia": "580.178.04", "nvidia_uvm": "580.178.04" }));
        machine.node("/dev/nvidia0", None, "allowed").node("/dev/nvidia-uvm", None, "allowed")
    }

    pub fn radeon(self, id: &str, access: &str) -> Self {
        self.gpu(id, Some("amdgpu")).node("/dev/kfd", None, access).node("/dev/dri/renderD128", Some("amdgpu"), access)
    }

    /// Registers a driver, with these members besides its entry and library.
    pub fn driver(self, stack: &Stack, mut members: Json) -> Self {
        let entry = format!("/etc/OpenCL/vendors/{}.icd", stack.library.split('.').next().unwrap());
        (members["entry"], members["library"]) = (json!(entry), json!(stack.library));
        self.push("/drivers", members)
    }

    pub fn without_platform(self, stack: &Stack) -> Self {
        self.driver(stack, json!({ "problem": "no-platform" }))
    }

    pub fn empty(self, stack: &Stack) -> Self {
        let index = self.0["platforms"].as_array().unwrap().len();
        let properties = json!({ "CL_PLATFORM_NAME": stack.platform, "CL_PLATFORM_VERSION": "OpenCL 3.0" });
        self.driver(stack, json!({ "platforms": [index] }))
            .push("/platforms", json!({ "properties": properties, "devices": [] }))
    }

    pub fn working(self, stack: &Stack) -> Self {
        self.tested(stack, json!({ "verified": true }))
    }

    pub fn tested(self, stack: &Stack, probe: Json) -> Self {
        let devices = format!("/platforms/{}/devices", self.0["platforms"].as_array().unwrap().len());
        let properties = json!({
            "CL_DEVICE_NAME": stack.device, "CL_DEVICE_TYPE": [stack.kind], "CL_DEVICE_VENDOR_ID": stack.vendor_id,
        });
        self.empty(stack).push(&devices, json!({ "properties": properties, "probe": probe }))
    }

    pub fn report(&self) -> Report {
        serde_json::from_str(&self.0.to_string()).unwrap()
    }
}
