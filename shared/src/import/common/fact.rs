//! What one line of a report can say, in any format made of labelled lines.

use crate::catalogue::Key;
use crate::clinfo::ending::End;
use crate::report::{Failure, NullAttempt, ProbeFailure, Value};

#[derive(Debug)]
pub enum Fact<'a> {
    PlatformCount(usize),
    DeviceCount(usize),
    /// The devices that follow are offline ones.
    OfflineDevices,
    /// The line says which platform and device it is about.
    Tag(DeviceTag<'a>),
    /// The platform with this index starts. Its name and its devices follow.
    NextPlatform(usize),
    NextDevice,
    Property(Key, Value),
    /// A value of several rows, after which the report breaks off.
    PerhapsCut(Key, Value),
    Failed(Key, Failure),
    /// The outcome of building a kernel and asking for its work-group size multiple.
    KernelMultiple(Result<u64, ProbeFailure>),
    /// No more platforms or devices follow.
    PastDevices,
    Null(NullAttempt),
    Loader(LoaderField, &'a str),
    /// The program could list no platform.
    NoPlatforms(Failure),
    /// The program could list no device of this platform.
    NoDevices(Failure),
    /// The last line of `clreport clinfo`.
    End(End),
    /// Lines are missing here.
    Gap,
    Warning(&'static str),
}

/// The `[NV/0]` that starts a line of `clinfo --raw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceTag<'a> {
    /// The platform's extension function suffix.
    pub platform: &'a str,
    /// The device's number, or `*` on a line about the platform.
    pub device: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoaderField {
    Name,
    Vendor,
    Version,
    DeclaredOpencl,
    SupportedOpencl,
}
