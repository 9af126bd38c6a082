//! Where a report came from, and how far it can be trusted.

use super::{Post, is_default, record, words};

record! {
    pub struct Source {
        #[serde(default)]
        pub format: SourceFormat,
        /// The version of the program that wrote it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tool_version: Option<String>,
        /// When it was collected, in RFC 3339.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub time: Option<String>,
        /// Collected with `--quick`: no context was created.
        #[serde(default, skip_serializing_if = "is_default")]
        pub quick: bool,
        /// Collected with `--all`: properties that were not advertised were tried too.
        #[serde(default, skip_serializing_if = "is_default")]
        pub all: bool,
        /// Names, home paths and identifiers are masked.
        #[serde(default, skip_serializing_if = "is_default")]
        pub masked: bool,
        /// The source was cut off, so platforms, devices or properties may be missing.
        #[serde(default, skip_serializing_if = "is_default")]
        pub incomplete: bool,
        /// It shows only the devices that were chosen, as `clinfo -d` does. The machine may have others.
        #[serde(default, skip_serializing_if = "is_default")]
        pub selection: bool,
        /// What the text around a pasted report says.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub post: Option<Post>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub warnings: Vec<String>,
        /// Lines of an imported report that were not understood.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub unread: Vec<UnreadLine>,
    }
}

record! {
    pub struct UnreadLine {
        /// Counted from 1, in the file that was imported.
        pub line: usize,
        pub text: String,
    }
}

words! {
    #[derive(Default)]
    pub enum SourceFormat {
        #[default]
        Clreport,
        Clinfo,
        ClinfoRaw,
        ClinfoJson,
        ClinfoList,
        AmdClinfo,
        CapsViewer,
        Darktable,
        Hashcat,
        Clpeak,
        VivanteClinfo,
        Xmrig,
        /// The index of a zip file that `--capture` wrote.
        Capture,
        /// A post about OpenCL with no report, and at most error messages.
        Messages,
    }
}

impl Source {
    /// A warning, which a finding may repeat with advice.
    pub const ONLY_ERRORS: &str = "The text holds errors, but no report of platforms and devices.";

    /// A post's messages are incomplete too, but never had more.
    pub fn is_cut_off(&self) -> bool {
        self.incomplete && self.format != SourceFormat::Messages
    }

    /// Whether the report itself says that the machine may have devices which it does not show.
    pub fn may_lack_devices(&self) -> bool {
        self.incomplete || self.selection
    }
}

impl SourceFormat {
    /// Whether it counts its devices or marks its end. Without either, a cut between two devices leaves no trace.
    pub fn shows_its_end(&self) -> bool {
        !matches!(self, Self::ClinfoList | Self::Hashcat | Self::Clpeak)
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Clreport => "clreport dump",
            Self::Clinfo => "clinfo",
            Self::ClinfoRaw => "clinfo --raw",
            Self::ClinfoJson => "clinfo --json",
            Self::ClinfoList => "clinfo --list",
            Self::AmdClinfo => "AMD's clinfo",
            Self::CapsViewer => "OpenCLCapsViewer",
            Self::Darktable => "darktable",
            Self::Hashcat => "hashcat",
            Self::Clpeak => "clpeak",
            Self::VivanteClinfo => "Vivante's clinfo",
            Self::Xmrig => "xmrig",
            Self::Capture => "clreport capture",
            Self::Messages => "post",
            Self::Other(word) => word,
        }
    }
}
