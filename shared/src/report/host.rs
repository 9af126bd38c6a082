//! Evidence about the machine, gathered before any driver is loaded.

use super::record;

record! {
    pub struct Host {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub os: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kernel: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub architecture: Option<String>,
    }
}
