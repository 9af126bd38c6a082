//! The section on the ICD loader.

use super::layout::{Caption, LOADER_NAME, LOADER_OPENCL, LOADER_VENDOR, LOADER_VERSION};
use super::rows::Row;
use super::{Form, Options, wording};
use crate::report::{Loader, Platform, Subject, Version};

pub const CAPTIONS: [Caption; 4] = [LOADER_NAME, LOADER_VENDOR, LOADER_VERSION, LOADER_OPENCL];

fn values(loader: &Loader) -> [Option<&str>; 4] {
    [&loader.name, &loader.vendor, &loader.version, &loader.declared_opencl].map(Option::as_deref)
}

pub fn describes_itself(loader: &Loader) -> bool {
    values(loader).iter().any(Option::is_some)
}

pub fn rows(loader: &Loader, options: &Options) -> Vec<Row> {
    let mut rows = Vec::new();
    for (caption, value) in CAPTIONS.iter().zip(values(loader)) {
        if let Some(value) = value
            && options.matches(caption.raw)
        {
            let name = if options.form == Form::Human { caption.human } else { caption.raw };
            rows.push(Row { name, value: wording::text(value, options.form) });
        }
    }
    rows
}

/// Warns of a loader that misstates its version, or is older than a platform.
pub fn notes(loader: &Loader, platforms: &[Platform]) -> String {
    let Some(supported) = loader.supported_opencl else { return String::new() };
    let declared = loader.declared_opencl.as_deref().and_then(Version::of_opencl).unwrap_or(supported);
    let newest = platforms.iter().filter_map(Subject::opencl_version).max().unwrap_or_default();
    let mut notes = String::new();
    if declared < supported {
        notes += &note(&[
            format!("your OpenCL library declares to support OpenCL {},", declared.short()),
            format!("but it seems to support up to OpenCL {} too.", supported.short()),
        ]);
    }
    if declared.max(supported) < newest {
        notes += &note(&[
            format!("your OpenCL library only supports OpenCL {},", supported.short()),
            format!("but some installed platforms support OpenCL {}.", newest.short()),
            format!("Programs using {} features may crash", newest.short()),
            "or behave unexpectedly".into(),
        ]);
    }
    notes
}

fn note(lines: &[String]) -> String {
    format!("\tNOTE:\t{}\n", lines.join("\n\t\t"))
}
