//! The top of each column: what it is, and what can be done with it.

use shared::compare::{Comparison, Heading};
use yew::prelude::*;

use super::Page;
use super::row::plain_row;
use crate::components::controls::{all, clipped, file_link, group, icon_button, marks, span, text, when};
use crate::components::windowed::head;
use crate::scene::Scene;
use crate::selection::Selection;
use crate::state::{Action, Devices, Dialog, Edit};

pub fn names(comparison: &Comparison, page: &Page, scene: &Scene) -> Html {
    let names =
        comparison.layout.headings.iter().zip(&page.groups).map(|(heading, devices)| name(heading, devices, scene));
    let corner = if page.groups.len() > 3 { format!("{} columns", page.groups.len()) } else { "Property".into() };
    html! {
        <tr>
            { head("", text(&corner)) }
            { for names }
            if page.groups.len() == 1 { { head("explanation", text("What it means")) } }
        </tr>
    }
}

fn name(heading: &Heading, devices: &Devices, scene: &Scene) -> Html {
    let id = devices[0];
    let (title, detail) = match scene.view.label(id) {
        Some(label) => (label, heading.device.as_str()),
        None => (heading.device.as_str(), heading.platform.as_deref().unwrap_or("No platform")),
    };
    let file = scene.library.report(id.report).map_or("", |report| &report.entry.name);
    let origin = Heading { title: file.into(), ..heading.clone() }.origin();
    let count = when(heading.count > 1, || span("badge", &format!("×{}", heading.count)));
    let baseline = when(heading.is_baseline, || span("badge accent", "baseline"));
    let parts = vec![
        group("title", vec![clipped("", title), count]),
        group("detail", vec![baseline, clipped("", detail)]),
        file_link(&origin, scene.dispatch.edit(Edit::OpenReport(Some(id.report)))),
    ];
    head("", all(parts))
}

pub fn controls(selection: &Selection, indices: &[usize], scene: &Scene) -> Html {
    let cells = indices.iter().map(|&index| control(selection, index, scene)).collect();
    plain_row("controls", "Column", cells)
}

fn control(selection: &Selection, index: usize, Scene { view, dispatch, .. }: &Scene) -> Html {
    let devices = &selection.groups[index];
    let swap =
        |other: usize| selection.groups.get(other).map(|other| dispatch.edit(Edit::SwapColumns(devices[0], other[0])));
    let make_baseline = (index != selection.baseline).then(|| dispatch.edit(Edit::Baseline(Some(devices[0]))));
    let buttons = vec![
        icon_button("left", "Move left", index.checked_sub(1).and_then(swap)),
        icon_button("right", "Move right", swap(index + 1)),
        icon_button("baseline", "Use as baseline", make_baseline),
        icon_button("rename", "Rename", Some(dispatch.on_click(Action::Dialog(Some(Dialog::Rename(devices.clone())))))),
        icon_button("close", "Remove column", Some(dispatch.edit(Edit::RemoveColumns(devices.clone())))),
    ];
    group("row", vec![group("buttons", buttons), marks(dispatch, devices, view.mark(devices[0]))])
}
