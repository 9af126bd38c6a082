//! The tasks that load the loader or a driver, and ask about those libraries.

use serde::{Deserialize, Serialize};
use shared::report::{Failure, Version};

use super::Worker;
use super::opencl::{DriverLibrary, LoaderLibrary};
use super::tasks::Task;

// The properties of `cl_loader_info`.
const CL_ICDL_OCL_VERSION: u32 = 1;
const CL_ICDL_VERSION: u32 = 2;
const CL_ICDL_NAME: u32 = 3;
const CL_ICDL_VENDOR: u32 = 4;

/// Loads the first of these libraries that loads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenLoader(pub Vec<String>);

#[derive(Debug, Serialize, Deserialize)]
pub struct OpenedLoader {
    pub path: String,
    pub supported_opencl: Version,
}

impl Task for OpenLoader {
    type Answer = OpenedLoader;

    fn perform(self, worker: &mut Worker) -> Result<OpenedLoader, Failure> {
        let loader = worker.loader.insert(LoaderLibrary::open(&self.0)?);
        Ok(OpenedLoader { path: loader.path(), supported_opencl: loader.supported_opencl() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IdentifyLoader;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LoaderIdentity {
    pub name: Option<String>,
    pub vendor: Option<String>,
    pub version: Option<String>,
    pub declared_opencl: Option<String>,
}

impl Task for IdentifyLoader {
    type Answer = LoaderIdentity;

    fn perform(self, worker: &mut Worker) -> Result<LoaderIdentity, Failure> {
        let loader = worker.loader()?;
        Ok(LoaderIdentity {
            declared_opencl: loader.info(CL_ICDL_OCL_VERSION),
            version: loader.info(CL_ICDL_VERSION),
            name: loader.info(CL_ICDL_NAME),
            vendor: loader.info(CL_ICDL_VENDOR),
        })
    }
}

/// Looks for a driver among those that the loader has loaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindDriver(pub String);

#[derive(Debug, Serialize, Deserialize)]
pub struct LoadedDriver {
    pub path: Option<String>,
    /// For each of the loader's platforms, its index among this driver's own.
    pub own_indices: Vec<Option<usize>>,
}

impl Task for FindDriver {
    type Answer = Option<LoadedDriver>;

    fn perform(self, worker: &mut Worker) -> Result<Self::Answer, Failure> {
        let Some(driver) = DriverLibrary::find_loaded(&self.0) else { return Ok(None) };
        // A loader passes on its drivers' own handles, so a driver's platforms are known by them.
        let own = driver.platforms().unwrap_or_default();
        let own_indices = worker.platforms.iter().map(|listed| own.iter().position(|&platform| platform == listed));
        Ok(Some(LoadedDriver { path: driver.path(), own_indices: own_indices.collect() }))
    }
}

/// Loads a driver without a loader, and gives its path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenDriver(pub String);

impl Task for OpenDriver {
    type Answer = Option<String>;

    fn perform(self, worker: &mut Worker) -> Result<Self::Answer, Failure> {
        Ok(worker.driver.insert(DriverLibrary::open(&self.0)?).path())
    }
}
