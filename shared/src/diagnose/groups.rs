//! The findings of several reports, with each problem once.

use std::collections::HashMap;

use super::finding::Finding;

/// A finding, and the reports that have it.
#[derive(Debug, PartialEq, Eq)]
pub struct Group<'a> {
    pub finding: &'a Finding,
    /// Their places in the list that was grouped.
    pub reports: Vec<usize>,
}

/// The gravest first, and within a severity those of one id together, in the order in which they first appear.
pub fn group(findings_of_reports: &[Vec<Finding>]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut place_of_finding: HashMap<&Finding, usize> = HashMap::new();
    let mut first_place_of_id: HashMap<&str, usize> = HashMap::new();
    for (report, findings) in findings_of_reports.iter().enumerate() {
        for finding in findings {
            let place = *place_of_finding.entry(finding).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Group { finding, reports: Vec::new() });
                first_place_of_id.entry(finding.id).or_insert(place);
            }
            groups[place].reports.push(report);
        }
    }
    groups.sort_by_key(|group| (group.finding.severity, first_place_of_id[group.finding.id]));
    groups
}
