//! What can be relied on: how versions, vendors, limits and extensions are spread over the devices.

use std::rc::Rc;

use shared::catalogue::extension_docs;
use shared::display::{counted, grouped};
use shared::fleet::{self, Chart, Share};
use shared::workspace::{DeviceId, Subset, Tab};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{
    OnClick, all, bar, button, clipped, documented, group, heading, paragraph, scroller, search_box, span, toolbar,
};
use crate::listing::{Listing, real};
use crate::scene::{Same, Scene, use_derived};
use crate::state::{Dispatch, Edit};

/// The most names of one kind that are drawn at first, and at all.
const FIRST_SHARES: usize = 30;
const MAX_SHARES: usize = 600;

struct Survey {
    devices: Vec<DeviceId>,
    charts: Vec<Chart>,
    coverage: fleet::Coverage,
}

fn survey(scene: &Scene) -> Survey {
    let listing = Listing::new(&scene.library.devices, &scene.view.filter, None);
    let (surveyed, devices) = real(&listing.devices);
    Survey { devices, charts: fleet::charts(&surveyed), coverage: fleet::coverage(&surveyed) }
}

#[component]
pub fn Coverage(scene: &Scene) -> Html {
    let survey = use_derived(scene, |a, b| a.filter == b.filter, survey);
    let search = use_state_eq(String::new);
    let limit = use_state_eq(|| FIRST_SHARES);
    let lister = Lister { survey: survey.clone(), dispatch: scene.dispatch.clone() };
    let charts = use_memo(Same(survey.clone()), |_| {
        group("charts", survey.charts.iter().map(|each| chart(each, &lister)).collect())
    });
    let sought = search.trim().to_ascii_lowercase();
    let shares = |title, shares: &[Share]| {
        let found: Vec<_> =
            shares.iter().filter(|share| share.name.to_ascii_lowercase().contains(&sought)).take(MAX_SHARES).collect();
        let mut rows: Vec<_> = found.iter().take(*limit).map(|each| share(each, &lister)).collect();
        let limit = limit.clone();
        let show_all =
            || button("", &format!("Show all {}", found.len()), Callback::from(move |_| limit.set(MAX_SHARES)));
        rows.extend((found.len() > rows.len()).then(show_all));
        rows.extend(found.is_empty().then(|| paragraph("quiet", "None.")));
        group("card shares", vec![heading(title), all(rows)])
    };
    let parts = vec![
        if sought.is_empty() { (*charts).clone() } else { Html::default() },
        group(
            "pair",
            vec![
                shares("Extensions", &survey.coverage.extensions),
                shares("OpenCL C features", &survey.coverage.features),
            ],
        ),
    ];
    let typed = search.setter();
    let oninput =
        Callback::from(move |event: InputEvent| typed.set(event.target_unchecked_into::<HtmlInputElement>().value()));
    let search = search_box("Search extensions and features", "Search extensions and features", &search, oninput);
    all(vec![toolbar(vec![search, scope(&survey, scene)]), scroller("coverage", "Coverage", parts)])
}

fn scope(survey: &Survey, Scene { view, dispatch, .. }: &Scene) -> Html {
    let devices = counted(survey.devices.len(), "device");
    all(match view.filter.trim() {
        "" => vec![
            span("quiet", &format!("Across {devices}")),
            button("plain", "Filter them", dispatch.edit(Edit::Show(Tab::Devices))),
        ],
        filter => vec![
            span("quiet", &format!("Across {devices}, filtered by")),
            button("chip", filter, dispatch.edit(Edit::Filter(String::new()))),
        ],
    })
}

/// Lists the devices behind a number.
struct Lister {
    survey: Rc<Survey>,
    dispatch: Dispatch,
}

impl Lister {
    fn on_click(&self, title: String, places: &[usize]) -> OnClick {
        let (survey, places) = (self.survey.clone(), places.to_vec());
        self.dispatch.calling(move |dispatch| {
            let devices = places.iter().map(|&place| survey.devices[place]).collect();
            dispatch.send(Edit::Narrow(Some(Subset { title: title.clone(), devices })).into());
        })
    }
}

fn bar_button(parts: [Html; 3], title: String, places: &[usize], lister: &Lister) -> Html {
    let hint = format!("{title}: list {}", counted(places.len(), "device"));
    html! { <button type="button" class="measure" title={hint} onclick={lister.on_click(title, places)}>{ for parts }</button> }
}

fn chart(chart: &Chart, lister: &Lister) -> Html {
    let unknown = (!chart.unknown.is_empty()).then_some(("unknown", "not known", &chart.unknown));
    let bars: Vec<_> = chart.bars.iter().map(|bar| ("", bar.label.as_str(), &bar.devices)).chain(unknown).collect();
    let longest = bars.iter().map(|(_, _, devices)| devices.len()).max().unwrap_or(1);
    let draw = |(class, label, devices): (&'static str, &str, &Vec<usize>)| {
        let parts = [
            clipped(class, label),
            bar((devices.len() * 100).div_ceil(longest)),
            span("", &grouped(devices.len() as u64)),
        ];
        bar_button(parts, format!("{}: {label}", chart.title), devices, lister)
    };
    group("card chart", vec![heading(chart.title), bars.into_iter().take(MAX_SHARES).map(draw).collect()])
}

fn share(share: &Share, lister: &Lister) -> Html {
    let Share { name, devices, .. } = share;
    let parts = [
        bar(share.percent()),
        span("", &format!("{}%", share.percent())),
        span("quiet", &grouped(devices.len() as u64)),
    ];
    let name_link = html! { <code>{ documented(name, extension_docs(name)) }</code> };
    let lacking = share.lacking();
    let label = format!("{} without", grouped(lacking.len() as u64));
    let lacking =
        (!lacking.is_empty()).then(|| button("plain", &label, lister.on_click(format!("Lacks {name}"), &lacking)));
    group(
        "share",
        vec![name_link, bar_button(parts, format!("Has {name}"), devices, lister), lacking.unwrap_or_default()],
    )
}
