//! What the devices that fail have in common.

use std::rc::Rc;

use shared::catalogue::extension_docs;
use shared::display::{counted, grouped};
use shared::fleet::{Clue, Ranking, Strength, Tally, rank};
use shared::workspace::{DeviceId, Mark, Subset, Tab};
use yew::prelude::*;

use super::controls::{all, bar, button, documented, group, heading, paragraph, scroller, span, text, vacancy, when};
use super::windowed::{cell, head};
use crate::library::Listed;
use crate::listing::real;
use crate::scene::{Scene, use_derived};
use crate::session::work;
use crate::state::{Devices, Edit};

const FIRST_CLUES: usize = 25;
const MAX_CLUES: usize = 500;

struct Groups {
    failing: Vec<DeviceId>,
    working: Vec<DeviceId>,
    unmarked: Vec<DeviceId>,
    /// Marked reports that have no device to rank.
    left_out: usize,
    ranking: Ranking,
}

fn sort_out(scene: &Scene) -> Groups {
    let marked = |mark| -> Vec<Rc<Listed>> {
        scene.library.devices.iter().filter(|device| scene.view.mark(device.id) == mark).cloned().collect()
    };
    let groups = [Some(Mark::Fails), Some(Mark::Works), None].map(marked);
    let [failing, working, unmarked] = groups.each_ref().map(|group| real(group));
    let left_out = groups[0].len() + groups[1].len() - failing.1.len() - working.1.len();
    Groups {
        left_out,
        ranking: rank(&failing.0, &working.0),
        failing: failing.1,
        working: working.1,
        unmarked: unmarked.1,
    }
}

#[component]
pub fn Triage(scene: &Scene) -> Html {
    let groups = use_derived(scene, |a, b| a.notes == b.notes, sort_out);
    let limit = use_state_eq(|| FIRST_CLUES);
    let Groups { failing, working, left_out, ranking, .. } = &*groups;
    if failing.is_empty() && working.is_empty() && *left_out == 0 {
        let advice = "Mark devices “works” or “fails” in the device list or under a column's name. \
            The properties, extensions and driver versions that separate the two groups are then ranked here.";
        let go = button("primary", "Mark devices", scene.dispatch.edit(Edit::Show(Tab::Devices)));
        return vacancy("What do the failing devices share?", advice, go);
    }
    let hidden = ranking.clues.len().min(MAX_CLUES).saturating_sub(*limit);
    let shown = &ranking.clues[..ranking.clues.len().min(*limit)];
    let show_more = Callback::from(move |_| limit.set(MAX_CLUES));
    let parts = vec![
        heading("What sets the failing devices apart"),
        tallies(&groups, scene),
        paragraph("caution", &ranking.caveat),
        when(*left_out > 0, || {
            paragraph("quiet", &format!("Left out: {} with no device.", counted(*left_out, "marked report")))
        }),
        when(!shown.is_empty(), || table(shown)),
        when(hidden > 0, || button("", &format!("Show {}", counted(hidden, "more trait")), show_more)),
    ];
    scroller("triage", "Ranking", vec![group("column", parts)])
}

fn tallies(Groups { failing, working, unmarked, .. }: &Groups, scene: &Scene) -> Html {
    let tally = |class, title: &str, devices: &[DeviceId]| {
        let subset = Subset { title: title.into(), devices: devices.into() };
        button(class, &format!("{} {title}", grouped(devices.len() as u64)), scene.dispatch.edit(Edit::List(subset)))
    };
    let marked: Devices = [&working[..], failing].concat().into();
    let rest_work = (working.is_empty() && !unmarked.is_empty()).then(|| {
        button(
            "",
            "Mark the rest as working",
            scene.dispatch.edit(Edit::Mark(unmarked.as_slice().into(), Some(Mark::Works))),
        )
    });
    let scene = scene.clone();
    let parts = vec![
        tally("fails", "failing", failing),
        tally("meets", "working", working),
        tally("unknown", "unmarked", unmarked),
        span("gap", ""),
        rest_work.unwrap_or_default(),
        button("", "Compare the marked", Callback::from(move |_| work::choose(&scene, marked.clone(), Edit::Compare))),
    ];
    group("row tallies", parts)
}

fn table(clues: &[Clue]) -> Html {
    let heads = ["Trait", "Failing", "Working", "Evidence"].map(|title| head("", text(title)));
    let row = |clue: &Clue| {
        let class = if clue.strength == Strength::Strong { "badge accent" } else { "badge" };
        let cells = [
            cell("", describe(clue)),
            cell("failing", share(clue.failing)),
            cell("working", share(clue.working)),
            cell("", span(class, clue.strength.words())),
        ];
        html! { <tr>{ for cells }</tr> }
    };
    html! { <table class="card clues"><thead><tr>{ for heads }</tr></thead><tbody>{ for clues.iter().map(row) }</tbody></table> }
}

fn describe(clue: &Clue) -> Html {
    match clue.extension.as_ref().and_then(|name| Some((clue.text.strip_suffix(name)?, name))) {
        Some((verb, name)) => html! { <>{ text(verb) }<code>{ documented(name, extension_docs(name)) }</code></> },
        None => span("clamped", &clue.text),
    }
}

fn share(Tally { with, known }: Tally) -> Html {
    all(vec![text(&format!("{} of {}", grouped(with as u64), grouped(known as u64))), bar(with * 100 / known.max(1))])
}
