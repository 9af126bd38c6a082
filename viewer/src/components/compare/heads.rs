//! The top of each column: which device it is, and where it comes from.

use std::collections::HashSet;

use shared::compare::Heading;
use shared::display::{counted, grouped};
use shared::workspace::Subset;
use yew::prelude::*;

use super::Sheet;
use super::viewport::aria_index;
use crate::components::controls::{button, clipped, file_link_labelled, span};
use crate::scene::Scene;
use crate::selection;
use crate::state::{Devices, Edit};

pub fn names(sheet: &Sheet, scene: &Scene) -> Html {
    let count = sheet.viewport.count;
    let corner = if count > 3 { counted(count, "column") } else { "Property".into() };
    html! {
        <tr>
            <th scope="col">{ corner }</th>
            { sheet.viewport.cells(|column| name(column, sheet, scene)) }
            if count == 1 { <th scope="col" class="explanation">{ "What it means" }</th> }
        </tr>
    }
}

fn name(column: usize, sheet: &Sheet, scene: &Scene) -> Html {
    let layout = &sheet.comparison.layout;
    let heading = &layout.headings[column];
    let devices = selection::members(heading, &scene.view);
    let (title, detail) = match scene.view.label(devices[0]) {
        Some(label) => (label, heading.device.as_str()),
        None => (heading.device.as_str(), heading.platform.as_deref().unwrap_or("No platform")),
    };
    let origin = |file: &str| Heading { title: file.into(), ..heading.clone() }.origin();
    let starts_pair = column > 0 && layout.headings[column - 1].against != heading.against;
    let stands_alone = layout.is_paired && layout.groups.len() > 1 && heading.against == column && !heading.is_baseline;
    let is_out_of_sight = !sheet.viewport.shows(column);
    let class = classes!(
        sheet.viewport.class_of(column),
        starts_pair.then_some("starts-pair"),
        is_out_of_sight.then_some("out-of-sight")
    );
    html! {
        <th key={column} scope="col" {class} aria-colindex={aria_index(column)}>
            <div class="title">
                { clipped("", title) }
                if heading.count > 1 { { span("badge", &format!("×{}", heading.count)) } }
            </div>
            <div class="detail">
                if heading.is_baseline { { span("badge accent", "baseline") } }
                if stands_alone { { span("badge warning", "no counterpart") } }
                { clipped("", detail) }
            </div>
            <div class="origin">
                { file_link_labelled(devices[0].report, scene, origin) }
                { other_reports(heading, &devices, scene) }
            </div>
        </th>
    }
}

/// Leads to the list of all the devices that are folded into the column.
fn other_reports(heading: &Heading, devices: &Devices, scene: &Scene) -> Html {
    let reports: HashSet<_> = devices.iter().map(|device| device.report).collect();
    if reports.len() == 1 {
        return Html::default();
    }
    let subset = Subset { title: format!("Identical to {}", heading.label()), devices: devices.to_vec(), rule: None };
    button("plain", &format!("+{} more", grouped(reports.len() as u64 - 1)), scene.dispatch.edit(Edit::List(subset)))
}
