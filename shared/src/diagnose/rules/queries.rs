//! Queries that a driver promises to answer, and refuses.
//!
//! Source: the OpenCL specification and its extensions, as the catalogue records them.

use itertools::Itertools;

use crate::catalogue::{ErrorCode, Key};
use crate::diagnose::Severity::{Note, Warning};
use crate::diagnose::advice::failures::last_resort;
use crate::diagnose::case::Case;
use crate::diagnose::diagnosis::Diagnosis;
use crate::diagnose::wording::{code, list};
use crate::report::identity::{DriverFamily, Vendor};
use crate::report::{Device, Failure, Platform, Reading, Subject};

#[derive(Clone, Copy, PartialEq)]
enum PromisedBy {
    Core,
    Extension,
}

struct Refusal<'a> {
    key: Key,
    failure: &'a Failure,
}

/// What a platform and its devices refuse, each query once.
fn refusals<'a>(case: &Case, platform: &'a Platform, promised_by: PromisedBy) -> Vec<Refusal<'a>> {
    let mut found = Vec::new();
    add_refusals(platform, promised_by, &mut found);
    for device in &platform.devices {
        add_refusals(device, promised_by, &mut found);
    }
    if case.is_paste() && DriverFamily::of_platform(platform) == Some(DriverFamily::Maker(Vendor::Nvidia)) {
        found.retain(|refusal| !may_be_empty_list(refusal));
    }
    found
}

fn add_refusals<'a>(subject: &'a impl Subject, promised_by: PromisedBy, found: &mut Vec<Refusal<'a>>) {
    for (key, _) in subject.errors().iter() {
        let Reading::Failed(failure) = subject.reading(key) else { continue };
        // AMD's driver refuses to list no peers.
        let is_empty_list =
            key == Key::CL_DEVICE_P2P_DEVICES_AMD && subject.number(Key::CL_DEVICE_NUM_P2P_DEVICES_AMD) == Some(0);
        if is_empty_list || failure.is_fatal() || found.iter().any(|known| known.key == key) {
            continue;
        }
        if promise(subject, key) == Some(promised_by) {
            found.push(Refusal { key, failure });
        }
    }
}

/// NVIDIA's driver gives size 0 for an empty list, and then refuses the fetch that clinfo still makes.
fn may_be_empty_list(Refusal { key, failure }: &Refusal) -> bool {
    let is_often_empty = [Key::CL_DEVICE_ILS_WITH_VERSION, Key::CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION].contains(key);
    is_often_empty && failure.is(ErrorCode::CL_INVALID_VALUE)
}

fn promise(subject: &impl Subject, key: Key) -> Option<PromisedBy> {
    if subject.advertises(key) != Some(true) {
        return None;
    }
    Some(if subject.is_core(key) { PromisedBy::Core } else { PromisedBy::Extension })
}

/// Such as "asking for `A` and `B` fails (`CL_INVALID_VALUE`)". `None` when nothing is refused.
fn describe(refusals: &[Refusal]) -> Option<String> {
    let error = code(&refusals.first()?.failure.to_string());
    let names: Vec<_> = refusals.iter().map(|refusal| refusal.key.name).collect();
    Some(format!("asking for {} fails ({error})", list(&names)))
}

/// As [`describe`], for the queries that are not about a property.
fn other_refusal(device: &Device) -> Option<String> {
    let of_formats = device.fault_of_images().map(|it| ("for image formats", it));
    let of_kernel = device.probe.iter().flat_map(|probe| &probe.failure).find(|it| it.step.is_query());
    let mut refused = of_formats.into_iter().chain(of_kernel.map(|failure| ("about a kernel", &failure.error)));
    let (subject, error) = refused.find(|(_, error)| !error.is_fatal())?;
    Some(format!("asking {subject} fails ({})", code(&error.to_string())))
}

fn platform_name(platform: &Platform) -> String {
    platform.name().map_or("A platform".into(), code)
}

pub fn core(case: &Case, diagnosis: &mut Diagnosis) {
    if diagnosis.are_failures_explained() {
        return;
    }
    for platform in case.platforms {
        let of_properties = describe(&refusals(case, platform, PromisedBy::Core));
        let Some(fails) = of_properties.or_else(|| platform.devices.iter().find_map(other_refusal)) else { continue };
        let evidence =
            format!("{} must answer every query of its OpenCL version, yet {fails}.", platform_name(platform));
        let fix =
            format!("A program that asks may give up. {}", last_resort(case, DriverFamily::of_platform(platform)));
        diagnosis.report(Warning, evidence, fix);
    }
}

pub fn extension(case: &Case, diagnosis: &mut Diagnosis) {
    for platform in case.platforms {
        let refusals = refusals(case, platform, PromisedBy::Extension);
        let Some(fails) = describe(&refusals) else { continue };
        let providers = refusals.iter().flat_map(|refusal| refusal.key.property().extensions).unique();
        let extensions: Vec<_> = providers.filter(|name| is_advertised(platform, name)).collect();
        let evidence = format!("{} advertises {}, yet {fails}.", platform_name(platform), list(&extensions));
        let fix = "This is the driver's fault, and matters only to programs that ask. Those should treat the error as \
                   \"not supported\".";
        diagnosis.report(Note, evidence, fix.into());
    }
}

fn is_advertised(platform: &Platform, extension: &str) -> bool {
    platform.has_extension(extension) == Some(true)
        || platform.devices.iter().any(|device| device.has_extension(extension) == Some(true))
}
