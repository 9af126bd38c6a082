//! Every device in a list that sorts, filters, and picks the columns to compare.

use std::collections::HashSet;
use std::rc::Rc;

use shared::display::{counted, grouped};
use shared::fleet::Field;
use shared::workspace::{Mark, Sort, SortBy, Tab};
use yew::prelude::*;

use super::controls::{
    OnClick, all, button, button_if, clipped, file_link, group, marks, prose, search_box, span, text, toolbar, typing,
};
use super::findings::gravest;
use super::requirements::{self, Parsed};
use super::windowed::{Windowed, cell, head};
use crate::library::Listed;
use crate::listing::{self, Listing};
use crate::scene::{Same, Scene, use_derived};
use crate::session::work;
use crate::state::{Devices, Edit};

/// Each with its class.
const FIELDS: [(Field, &str); 9] = [
    (Field::Type, "short"),
    (Field::Opencl, "short"),
    (Field::Driver, "long"),
    (Field::Memory, "medium number"),
    (Field::Vendor, "medium"),
    (Field::Architecture, "medium"),
    (Field::Platform, "long"),
    (Field::ComputeUnits, "wide number"),
    (Field::OpenclC, "medium number"),
];

#[component]
pub fn DeviceList(scene: &Scene) -> Html {
    let view = &scene.view;
    let sorted =
        use_derived(scene, |a, b| a.sort == b.sort, |scene| listing::sorted(&scene.library.devices, scene.view.sort));
    let listing = use_memo((Same(sorted), view.filter.clone(), view.subset.clone()), |(sorted, filter, subset)| {
        Listing::new(&sorted.0, filter, subset.as_ref())
    });
    let chosen = use_derived(
        scene,
        |a, b| a.columns == b.columns,
        |scene| scene.view.columns.iter().copied().collect::<HashSet<_>>(),
    );
    let requirements = requirements::use_requirements(scene);
    let rows = listing.devices.len();
    let all_are_chosen = rows > 0 && listing.devices.iter().all(|device| chosen.contains(&device.id));
    let choose_all = on_listed(scene, &listing, if all_are_chosen { Edit::RemoveColumns } else { Edit::AddColumns });
    let head = heads(scene, tick("Compare every listed device", all_are_chosen, choose_all), &requirements);
    let row = Callback::from({
        let (scene, listing) = (scene.clone(), listing.clone());
        move |index: usize| {
            row(&listing.devices[index], chosen.contains(&listing.devices[index].id), &requirements, &scene)
        }
    });
    all(vec![
        tools(scene, &listing),
        status(scene, &listing),
        html! { <Windowed class="devices" label="Devices" {head} {rows} {row} /> },
    ])
}

fn ids(listing: &Listing) -> Devices {
    listing.devices.iter().map(|device| device.id).collect()
}

fn on_listed(scene: &Scene, listing: &Rc<Listing>, edit: fn(Devices) -> Edit) -> OnClick {
    let (scene, listing) = (scene.clone(), listing.clone());
    Callback::from(move |_| work::choose(&scene, ids(&listing), edit))
}

fn tools(scene: &Scene, listing: &Rc<Listing>) -> Html {
    let Scene { view, dispatch, .. } = scene;
    let placeholder = "Filter: words, or gpu and memory >= 4GiB and not cl_khr_fp16";
    let has_ticks = !view.columns.is_empty();
    toolbar(vec![
        group(
            "filter",
            vec![search_box("Filter the devices", placeholder, &view.filter, typing(dispatch, Edit::Filter))],
        ),
        button_if(has_ticks, "", "Untick all", dispatch.edit(Edit::RemoveColumns(view.columns.as_slice().into()))),
        button_if(!listing.devices.is_empty(), "", "Compare those listed", on_listed(scene, listing, Edit::Compare)),
        button_if(has_ticks, "primary choose", "Compare those ticked", dispatch.edit(Edit::Show(Tab::Compare))),
    ])
}

fn status(Scene { library, view, dispatch }: &Scene, listing: &Rc<Listing>) -> Html {
    let real = listing.devices.iter().filter(|device| device.id.position.is_some()).count();
    let mut words = format!("{} of {}", grouped(real as u64), counted(library.device_count, "device"));
    if real < listing.devices.len() {
        words += &format!(", and {} without one", counted(listing.devices.len() - real, "report"));
    }
    if listing.unknown > 0 {
        words += &format!("; for {} more, the report does not say", grouped(listing.unknown as u64));
    }
    let mark_all = |label, mark| {
        let listing = listing.clone();
        button("plain", label, dispatch.calling(move |dispatch| dispatch.send(Edit::Mark(ids(&listing), mark).into())))
    };
    let words = listing.error.as_ref().map_or_else(|| text(&words), |error| prose(&error.to_string()));
    let parts = vec![
        view.subset.iter().map(|subset| button("chip", &subset.title, dispatch.edit(Edit::Narrow(None)))).collect(),
        html! { <span role="status" class={listing.error.is_some().then_some("failed")}>{ words }</span> },
        span("gap", ""),
        group(
            "bulk",
            vec![
                span("", "Mark those listed:"),
                mark_all("all work", Some(Mark::Works)),
                mark_all("all fail", Some(Mark::Fails)),
                mark_all("unmark", None),
            ],
        ),
    ];
    group("status", parts)
}

fn heads(scene: &Scene, tick: Html, requirements: &Parsed) -> Html {
    let sortable = |class: &'static str, title: &str, by: SortBy| {
        let descending = scene.view.sort.filter(|sort| sort.by == by).map(|sort| sort.descending);
        let (order, next) = match descending {
            None => (None, Some(false)),
            Some(false) => (Some("ascending"), Some(true)),
            Some(true) => (Some("descending"), None),
        };
        let onclick = scene.dispatch.edit(Edit::Sort(next.map(|descending| Sort { by, descending })));
        html! { <th scope="col" {class} aria-sort={order}>{ button("plain", title, onclick) }</th> }
    };
    let mut heads = vec![
        head("tick", tick),
        sortable("name", Field::Name.title(), SortBy::Field(Field::Name)),
        sortable("long", "Report", SortBy::Report),
        head("mark", text("Mark")),
        sortable("long", "Findings", SortBy::Findings),
    ];
    heads.extend(matches!(requirements, Some(Ok(_))).then(|| head("medium", text("Requirements"))));
    heads.extend(FIELDS.map(|(field, class)| sortable(class, field.title(), SortBy::Field(field))));
    all(heads)
}

fn tick(label: &str, checked: bool, onclick: OnClick) -> Html {
    html! { <input type="checkbox" aria-label={label.to_string()} {checked} {onclick} /> }
}

fn row(device: &Listed, is_chosen: bool, requirements: &Parsed, scene: &Scene) -> Html {
    let Scene { view, dispatch, .. } = scene;
    let (ids, at): (Devices, _) = ([device.id].into(), device.at());
    let name = name(device, scene);
    let choose = if is_chosen { Edit::RemoveColumns } else { Edit::AddColumns };
    let mut cells = vec![
        cell("tick", tick(&format!("Compare {name}"), is_chosen, dispatch.edit(choose(ids.clone())))),
        cell("name", clipped(if at.is_some() { "" } else { "quiet" }, name)),
        cell("", report_link(device, scene)),
        cell("", marks(dispatch, &ids, view.mark(device.id))),
        cell("", gravest(device.source.findings())),
    ];
    if let Some(Ok(profile)) = requirements {
        cells.push(cell("", at.map(|at| requirements::outcome_badge(profile.outcome(at))).unwrap_or_default()));
    }
    let value = |(field, class): (Field, _)| {
        cell(class, at.and_then(|at| field.text(at)).map(|value| clipped("", &value)).unwrap_or_default())
    };
    cells.extend(FIELDS.map(value));
    all(cells)
}

pub fn name<'a>(device: &'a Listed, scene: &'a Scene) -> &'a str {
    scene.view.label(device.id).unwrap_or_else(|| device.at().map_or("No device", |at| at.name()))
}

pub fn report_link(device: &Listed, scene: &Scene) -> Html {
    file_link(&device.source.entry.name, scene.dispatch.edit(Edit::OpenReport(Some(device.id.report))))
}
