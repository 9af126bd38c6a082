//! The top of each column: whose machine it comes from, and which device it is.

use std::collections::HashSet;

use shared::compare::Heading;
use shared::display::{counted, grouped};
use shared::workspace::Subset;
use yew::prelude::*;

use super::Sheet;
use super::viewport::aria_index;
use crate::components::controls::{button, clipped, file_link, span};
use crate::scene::Scene;
use crate::selection;
use crate::state::{Action, Devices, Dialog, Edit};

/// So many are counted at a glance.
const FEW_COLUMNS: usize = 3;

/// Names the machine over each of its columns.
pub fn band(sheet: &Sheet, scene: &Scene) -> Html {
    html! {
        <tr class="band">
            <th scope="row">{ "Machine" }</th>
            { sheet.viewport.cells(|column| machine(column, sheet, scene)) }
            if sheet.viewport.count == 1 { <td class="explanation" /> }
        </tr>
    }
}

fn machine(column: usize, sheet: &Sheet, scene: &Scene) -> Html {
    let heading = &sheet.comparison.layout.headings[column];
    let devices = selection::members(heading, &scene.view);
    let class = classes!(column_classes(column, sheet), sheet.tags.hue(heading.group));
    html! {
        <th key={column} scope="col" {class} aria-colindex={aria_index(column)}>
            <div class="origin">
                { sheet.tags.chip(heading.group) }
                { file_link(devices[0].report, scene) }
                { other_reports(heading, &devices, scene) }
            </div>
        </th>
    }
}

pub fn names(sheet: &Sheet, scene: &Scene) -> Html {
    let count = sheet.viewport.count;
    let corner = if count > FEW_COLUMNS { counted(count, "column") } else { "Property".into() };
    html! {
        <tr>
            <th scope="col">{ corner }</th>
            { sheet.viewport.cells(|column| name(column, sheet, scene)) }
            if count == 1 { <th scope="col" class="explanation">{ "What it means" }</th> }
        </tr>
    }
}

fn name(column: usize, sheet: &Sheet, scene: &Scene) -> Html {
    let heading = &sheet.comparison.layout.headings[column];
    let (title, detail) = match scene.view.label(scene.view.columns[heading.members[0]]) {
        Some(label) => (label, heading.device.as_str()),
        None => (heading.device.as_str(), heading.platform.as_deref().unwrap_or_default()),
    };
    html! {
        <th key={column} scope="col" class={column_classes(column, sheet)} aria-colindex={aria_index(column)}>
            <div class="title">
                { clipped("", title) }
                if heading.count > 1 { { span("badge", &format!("×{}", heading.count)) } }
            </div>
            if let Some(board) = &heading.board { { clipped("board", board) } }
            <div class="detail">
                { role(column, sheet, scene) }
                { heading.position.map(|position| span("place", &position.to_string())) }
                { clipped("", detail) }
            </div>
        </th>
    }
}

fn column_classes(column: usize, sheet: &Sheet) -> Classes {
    let headings = &sheet.comparison.layout.headings;
    let starts_pair = column > 0 && headings[column - 1].against != headings[column].against;
    let is_out_of_sight = !sheet.viewport.shows(column);
    classes!(
        sheet.viewport.class_of(column),
        starts_pair.then_some("starts-pair"),
        is_out_of_sight.then_some("out-of-sight")
    )
}

/// What the column is held against. Outside the baseline's machine, a click changes that.
fn role(column: usize, sheet: &Sheet, scene: &Scene) -> Html {
    let layout = &sheet.comparison.layout;
    let heading = &layout.headings[column];
    if heading.is_baseline {
        return span("badge accent baseline", "baseline");
    }
    if !layout.is_paired || layout.groups.len() == 1 {
        return Html::default();
    }
    let machine = sheet.tags.name(0);
    let words = match layout.headings[heading.against].position {
        _ if heading.against == column => "unpaired".into(),
        // A reader would otherwise take it to be held against that machine's main device.
        Some(position) if heading.against != layout.baseline => format!("against {machine} {position}"),
        _ => format!("against {machine}"),
    };
    if heading.group == 0 {
        return span("badge", &words);
    }
    let (comparison, view) = (sheet.comparison.clone(), scene.view.clone());
    let choose = scene.dispatch.calling(move |dispatch| {
        let headings = &comparison.layout.headings;
        let of_baseline = headings.iter().filter(|other| other.group == 0);
        let choices = of_baseline.map(|other| (view.columns[other.members[0]], other.label()));
        let dialog = Dialog::Counterpart(selection::members(&headings[column], &view), choices.collect());
        dispatch.send(Action::Dialog(Some(dialog)));
    });
    html! { <button type="button" class="badge against" title="Change what it is held against" onclick={choose}>{ words }</button> }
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
