//! Names the reports that one text holds.

use std::collections::HashMap;

use shared::report::{Report, Subject};

#[derive(Clone, Copy)]
pub enum Naming {
    AfterFile,
    /// For a paste, which has no name of its own.
    AfterDevice,
}

impl Naming {
    /// Reports that would share a name are numbered.
    pub fn names(self, file: &str, reports: &[Report]) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::AfterFile => vec![file.into(); reports.len()],
            Self::AfterDevice => reports.iter().map(pasted_name).collect(),
        };
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, name) in names.iter().enumerate() {
            places.entry(name.clone()).or_default().push(place);
        }
        for namesakes in places.values().filter(|namesakes| namesakes.len() > 1) {
            for (number, &place) in (1..).zip(namesakes) {
                names[place] += &format!(" #{number}");
            }
        }
        names
    }
}

/// After its first GPU, since that is what most reports are about.
fn pasted_name(report: &Report) -> String {
    const MAX_CHARACTERS: usize = 80;
    let gpu = report.devices().find(|at| at.device.is_gpu() == Some(true));
    let name = match gpu.or_else(|| report.devices().next()) {
        Some(device) => device.name(),
        None => "No device",
    };
    // What stands before a slash would be taken for a folder.
    let name: String = name.replace('/', " ").chars().take(MAX_CHARACTERS).collect();
    format!("{} (pasted)", name.trim())
}
