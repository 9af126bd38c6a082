//! The paragraphs above a table: the groups of machines, and what matters most about each machine and device.

use std::collections::{HashMap, HashSet};

use super::wording::column_label;
use crate::catalogue::Key;
use crate::compare::{
    ChangeKind, Comparison, Contrast, Layout, MachineGroup, NAMES_AND_VERSIONS, Pair, SlowColumn, Tone, group_by,
    with_count,
};
use crate::diagnose::Finding;
use crate::display::{NaturalKey, counted, first_few};

/// The most extensions, devices or baseline machines that one line spells out.
const MOST_NAMES: usize = 8;
/// The headlines that the sentences do not cover, apart from names and versions.
const OTHER_HEADLINES: [Key; 2] = [Key::CL_DEVICE_AVAILABLE, Key::CL_DEVICE_COMPILER_AVAILABLE];

pub(super) struct Paragraph {
    pub title: String,
    pub points: Vec<Point>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Point {
    /// `None` for a sentence.
    pub label: Option<&'static str>,
    pub items: Vec<String>,
    /// It is bound to differ between two people's machines.
    pub is_quiet: bool,
}

impl Point {
    fn new(label: &'static str, text: String) -> Self {
        Self::list(label, vec![text])
    }

    fn list(label: &'static str, items: Vec<String>) -> Self {
        Self { label: Some(label), items, is_quiet: false }
    }

    fn sentence(text: String) -> Self {
        Self { label: None, items: vec![text], is_quiet: false }
    }

    /// The whole line, with each item passed through `escape`.
    pub fn line(&self, escape: impl Fn(&str) -> String) -> String {
        let items: Vec<_> = self.items.iter().map(|item| escape(item)).collect();
        self.label.map(|label| format!("{label}: ")).unwrap_or_default() + &items.join(", ")
    }
}

pub(super) fn overview(comparison: &Comparison) -> Vec<Paragraph> {
    let layout = &comparison.layout;
    let contrasts: HashMap<usize, &Contrast> = comparison.summary.iter().map(|each| (each.column, each)).collect();
    let is_fleet = layout.groups.iter().any(|group| group.files.len() > 1);
    let leading = layout.leading_pairs();
    let mut devices = Vec::new();
    for (index, pair) in layout.pairs().into_iter().enumerate() {
        let contrast = contrasts.get(&pair.column).copied().filter(|contrast| contrast.baseline == pair.baseline);
        let are_equal = contrast.is_some_and(|contrast| contrast.differences == 0)
            && layout.headings[pair.baseline].abilities.is_some()
            && layout.headings[pair.baseline].abilities == layout.headings[pair.column].abilities;
        let with_remarks = index < leading && !is_fleet && !are_equal;
        if contrast.is_some() || !is_fleet {
            devices.push((pair, device_points(layout, pair, contrast, with_remarks)));
        }
    }
    let mut paragraphs;
    if is_fleet {
        paragraphs = fleet_paragraphs(comparison, devices);
    } else {
        // The main devices lead, and the other devices come after the machines.
        paragraphs = device_paragraphs(layout, &devices);
        let after_the_leading = paragraphs.len().min(leading);
        paragraphs.splice(after_the_leading..after_the_leading, machine_paragraphs(comparison));
    }
    paragraphs.extend(layout.slow.iter().map(slow_paragraph));
    paragraphs
}

/// Two devices, with what is to be said of them.
type DevicePoints = (Pair, Vec<Point>);

fn slow_paragraph(slow: &SlowColumn) -> Paragraph {
    let points = slow.shortfalls.iter().map(|shortfall| Point::new(shortfall.measure.label(), shortfall.text()));
    Paragraph { title: format!("Slow: {}", slow.label()), points: points.collect() }
}

/// One for each group. Every machine that is not like the baseline is named.
fn fleet_paragraphs(comparison: &Comparison, devices: Vec<DevicePoints>) -> Vec<Paragraph> {
    let layout = &comparison.layout;
    let differing_rows = differing_rows_of_groups(comparison);
    let mut headings_of_group = vec![Vec::new(); layout.groups.len()];
    for (index, heading) in layout.headings.iter().enumerate() {
        headings_of_group[heading.group].push(index);
    }
    let mut devices_of_group = vec![Vec::new(); layout.groups.len()];
    for device in devices {
        devices_of_group[layout.headings[device.0.column].group].push(device);
    }

    let mut paragraphs = Vec::new();
    let mut quoted = HashSet::new();
    for (index, group) in layout.groups.iter().enumerate() {
        let Paragraph { title, mut points } = introduce(group, index == 0);
        let varying = if group.files.len() > 1 { comparison.varying_facts(index) } else { Vec::new() };
        if !varying.is_empty() {
            points.push(Point::list("Varies among them", varying));
        }
        if index == 0 {
            points.extend(group.overflow_sentence("").map(Point::sentence));
            points.extend(only_captured(group));
        } else {
            points.extend(without_repeated_evidence(machine_points(layout, index, differing_rows[index]), &mut quoted));
        }
        let mut about_devices = Vec::new();
        match (&headings_of_group[index][..], &devices_of_group[index][..]) {
            ([_], [(_, own)]) => points.extend_from_slice(own),
            (_, devices) => about_devices = device_paragraphs(layout, devices),
        }
        if index > 0 {
            points.push(Point::new("Rows that differ", differing_rows[index].to_string()));
        }
        paragraphs.push(Paragraph { title, points });
        paragraphs.extend(about_devices);
    }
    paragraphs
}

fn introduce(group: &MachineGroup, is_baseline: bool) -> Paragraph {
    let mut points = Vec::new();
    let subject = match &group.files[..] {
        [only] => only.clone(),
        files => {
            let mut names = files.to_vec();
            names.sort_by_cached_key(|name| NaturalKey::new(name));
            points.push(Point::list("Machines", if is_baseline { first_few(names, MOST_NAMES) } else { names }));
            counted(files.len(), "identical machine")
        }
    };
    let devices = if group.devices.is_empty() {
        vec!["none".into()]
    } else {
        first_few(group.devices.iter().cloned(), MOST_NAMES)
    };
    points.push(Point::list("Devices", devices));
    let title = if is_baseline { format!("Baseline: {subject}") } else { format!("{subject} against the baseline") };
    Paragraph { title, points }
}

/// For machines that are not folded. Those of which the same is to be said share a paragraph.
fn machine_paragraphs(comparison: &Comparison) -> Vec<Paragraph> {
    let groups = &comparison.layout.groups;
    let mut machines = Vec::new();
    for (index, differing_rows) in differing_rows_of_groups(comparison).into_iter().enumerate() {
        let (group, points) = (&groups[index], machine_points(&comparison.layout, index, differing_rows));
        if !points.is_empty() {
            machines.push((&group.files[0], points));
        }
    }
    let mut paragraphs = Vec::new();
    let mut quoted = HashSet::new();
    for alike in group_by(&machines, |&(_, points)| points) {
        let (first_file, points) = alike[0];
        let mut points = without_repeated_evidence(points.clone(), &mut quoted);
        let mut subject = first_file.to_string();
        if alike.len() > 1 {
            subject = counted(alike.len(), "report");
            let items = alike.iter().map(|(file, _)| file.to_string()).collect();
            points.insert(0, Point::list("Reports", items));
        }
        let baseline = &groups[0].files[0];
        let title = if groups.len() == 2 {
            format!("{baseline} and {subject}")
        } else {
            format!("{subject} against {baseline}")
        };
        paragraphs.push(Paragraph { title, points });
    }
    paragraphs
}

/// What is to be said about a machine, with the id of the finding that it quotes, if any.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MachinePoint {
    point: Point,
    finding_id: Option<&'static str>,
}

fn machine_points(layout: &Layout, index: usize, differing_rows: usize) -> Vec<MachinePoint> {
    let group = &layout.groups[index];
    let finding_point = |label, finding: &Finding| MachinePoint {
        point: Point::new(label, format!("{} ({})", finding.evidence.replace('`', ""), finding.id)),
        finding_id: Some(finding.id),
    };
    let names = layout.machine_names(index);
    // Between two machines, the title of the devices' own paragraph names both.
    let changes = group.changes.iter().filter(|change| change.kind != ChangeKind::Replaced || names.1.is_none());
    let sentences =
        layout.program_sentences(index, names).into_iter().chain(changes.map(|change| change.sentence(names)));
    let mut points: Vec<_> =
        sentences.map(|text| MachinePoint { point: Point::sentence(text), finding_id: None }).collect();
    // A paste has fewer findings than a dump of the same machine, which alone is not worth a word.
    if differing_rows > 0 {
        let (own, of_baseline) = match names.1 {
            Some(_) => ("Finding only in the second", "Finding only in the first"),
            None => ("Finding", "Finding only in the baseline"),
        };
        points.extend(group.baseline_findings.iter().map(|finding| finding_point(of_baseline, finding)));
        points.extend(group.new_findings.iter().map(|finding| finding_point(own, finding)));
        points.extend(
            errors_out_of_sight(&layout.groups[0], group).map(|point| MachinePoint { point, finding_id: None }),
        );
    } else if index > 0 {
        let mut doubts = errors_of_both(&layout.groups[0], group);
        doubts.extend(only_captured(group));
        points.extend(doubts.into_iter().map(|point| MachinePoint { point, finding_id: None }));
    }
    points
}

fn only_captured(group: &MachineGroup) -> Option<Point> {
    group.has_capture().then(|| Point::sentence("Only the captured launches are compared. Another may differ.".into()))
}

/// The baseline's errors that the other report could not have shown. Without them the baseline would pass for sound.
fn errors_out_of_sight(baseline: &MachineGroup, other: &MachineGroup) -> Option<Point> {
    let is_named = |id: &&str| other.errors.contains(id) || other.baseline_findings.iter().any(|it| it.id == *id);
    let ids: Vec<String> = baseline.errors.iter().copied().filter(|id| !is_named(id)).map(String::from).collect();
    (!ids.is_empty()).then(|| Point::list("Errors in the baseline, which the other report may not show", ids))
}

/// For two machines that differ in no row, which alone would pass for good news.
fn errors_of_both(baseline: &MachineGroup, other: &MachineGroup) -> Vec<Point> {
    let lists = if baseline.errors == other.errors {
        vec![("Errors in both", baseline)]
    } else {
        vec![("Errors in the baseline", baseline), ("Errors in the other", other)]
    };
    let with_errors = lists.into_iter().filter(|(_, group)| !group.errors.is_empty());
    with_errors
        .map(|(label, group)| Point::list(label, group.errors.iter().map(|id| id.to_string()).collect()))
        .collect()
}

/// A finding whose evidence has been given already is only named.
fn without_repeated_evidence(points: Vec<MachinePoint>, quoted: &mut HashSet<String>) -> Vec<Point> {
    let shorten = |MachinePoint { point, finding_id }| {
        let Some(id) = finding_id else { return point };
        let is_new = quoted.insert(point.items.concat());
        if is_new { point } else { Point { items: vec![id.to_string()], ..point } }
    };
    points.into_iter().map(shorten).collect()
}

/// For each group, the number of rows in which one of its cells differs.
fn differing_rows_of_groups(comparison: &Comparison) -> Vec<usize> {
    let layout = &comparison.layout;
    let mut counts = vec![0; layout.groups.len()];
    for row in comparison.rows().filter(|row| row.differs) {
        let differing = row.cells.iter().zip(&layout.headings).filter(|(cell, _)| cell.differs);
        let groups: HashSet<usize> = differing.map(|(_, heading)| heading.group).collect();
        for group in groups {
            counts[group] += 1;
        }
    }
    counts
}

/// Devices that differ from their baselines in the same way share a paragraph.
fn device_paragraphs(layout: &Layout, devices: &[DevicePoints]) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    for alike in group_by(devices.iter().filter(|(_, points)| !points.is_empty()), |&(_, points)| points) {
        let (first, points) = alike[0];
        if alike.len() == 1 {
            let [device, baseline] =
                [first.column, first.baseline].map(|at| column_label(layout, &layout.headings[at]));
            paragraphs.push(Paragraph { title: format!("{baseline} and {device}"), points: points.clone() });
            continue;
        }
        let headings = || alike.iter().map(|(pair, _)| &layout.headings[pair.column]);
        let mut names = Vec::new();
        for same_name in group_by(headings(), |&heading| &heading.device) {
            names.push(with_count(&same_name[0].device, same_name.iter().map(|heading| heading.count).sum()));
        }
        let mut files = Vec::new();
        for same_group in group_by(headings(), |heading| heading.group) {
            files.extend(layout.groups[same_group[0].group].files.iter().cloned());
        }
        let title = format!("{} against the baseline", first_few(names.iter().cloned(), MOST_NAMES).join(", "));
        let points = [&[Point::list("In", files)], &points[..]].concat();
        paragraphs.push(Paragraph { title, points });
    }
    paragraphs
}

/// `contrast` is `None` for two main devices that are not held against each other.
fn device_points(layout: &Layout, pair: Pair, contrast: Option<&Contrast>, with_remarks: bool) -> Vec<Point> {
    let mut points = Vec::new();
    for sentence in layout.sentences(pair) {
        if with_remarks || sentence.tone != Tone::Remark {
            points.push(Point::sentence(sentence.text));
        }
    }
    let Some(contrast) = contrast else { return points };
    let changes_in = |keys: &'static [Key]| {
        contrast.changes.iter().filter(|change| keys.contains(&change.key) && !change.is_name()).map(|change| {
            let ratio = change.ratio.as_ref().map(|ratio| format!(" ({ratio})")).unwrap_or_default();
            Point::new(change.key.label, format!("{} → {}{ratio}", change.from, change.to))
        })
    };
    points.extend(changes_in(&OTHER_HEADLINES));
    // Each driver counts compute units in its own way.
    if layout.headings[pair.baseline].platform == layout.headings[pair.column].platform {
        points.extend(changes_in(&[Key::CL_DEVICE_MAX_COMPUTE_UNITS]));
    }
    let extensions = if layout.groups.len() == 1 || layout.machine_names(1).1.is_some() {
        [("Only the first lists", &contrast.lost), ("Only the second lists", &contrast.gained)]
    } else {
        [("Only the baseline lists", &contrast.lost), ("The baseline does not list", &contrast.gained)]
    };
    for (label, names) in extensions {
        if !names.is_empty() {
            points.push(Point::list(label, first_few(names.iter().cloned(), MOST_NAMES)));
        }
    }
    points.extend(changes_in(&NAMES_AND_VERSIONS).map(|point| Point { is_quiet: true, ..point }));
    points
}
