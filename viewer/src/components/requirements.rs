//! A program's requirements, and each device's verdict.

use std::rc::Rc;

use shared::display::{counted, grouped};
use shared::report::DeviceRef;
use shared::requirements::{Outcome, Profile, ProfileError, Unmet, Verdict, verdict};
use shared::workspace::{Subset, SubsetRule};
use yew::prelude::*;

use super::controls::{
    Pick, button, disclosure, file_button, heading, list, paragraph, prose, scroller, span, text, toggle, typing,
    vacancy,
};
use super::devices::{name, report_link};
use super::names::{span_with_names, with_names};
use crate::library::Listed;
use crate::scene::{Scene, use_derived};
use crate::session::{load, share};
use crate::state::Edit;

const EXAMPLE: &str =
    "# One on each line, such as:\ncl_khr_fp64\nopencl >= 1.2\nmemory >= 4GiB\nCL_DEVICE_MAX_WORK_GROUP_SIZE >= 256";
const ADVICE: &str = "Join with `and`, `or` and `not`. `clreport check` reads the same file. \
    Meeting requirements is necessary, not sufficient.";
/// The most reasons that are drawn for one device.
const MAX_REASONS: usize = 20;
const MAX_HINTS: usize = 3;
/// How many devices are drawn at first, and how many more on each request.
const FIRST_DEVICES: usize = 50;
const MORE_DEVICES: usize = 500;

/// `None` until something is typed.
pub type Parsed = Option<Result<Rc<Profile>, ProfileError>>;

struct Judged {
    device: Rc<Listed>,
    outcome: Outcome,
}

fn parse(scene: &Scene) -> Parsed {
    let text = &scene.view.requirements;
    if text.trim().is_empty() { None } else { Some(Profile::parse(text).map(Rc::new)) }
}

#[hook]
pub fn use_requirements(scene: &Scene) -> Parsed {
    Rc::unwrap_or_clone(use_derived(scene, |a, b| a.requirements == b.requirements, parse))
}

#[component]
pub fn Verdicts(scene: &Scene) -> Html {
    let parsed = use_requirements(scene);
    let judged = use_derived(scene, |a, b| a.requirements == b.requirements, judge_all);
    let limit = use_state_eq(|| FIRST_DEVICES);
    let advice = "Pick a program, or write down what yours needs. Each device then gets a verdict.";
    html! {
        <div class="split requirements">
            { editor(&parsed, scene) }
            <div class="stack">
                if let Some(Ok(profile)) = &parsed {
                    { tallies(&judged, scene) }
                    { table(profile, &judged, limit, scene) }
                } else {
                    { vacancy("Can these devices run it?", advice, Html::default()) }
                }
            </div>
        </div>
    }
}

fn judge_all(scene: &Scene) -> Vec<Judged> {
    let Some(Ok(profile)) = parse(scene) else { return Vec::new() };
    let mut judged = Vec::new();
    for device in &scene.library.devices {
        if let Some(at) = device.at() {
            judged.push(Judged { device: device.clone(), outcome: profile.outcome(at) });
        }
    }
    judged
}

fn editor(parsed: &Parsed, scene: &Scene) -> Html {
    let Scene { view, dispatch, .. } = scene;
    let open = Callback::from({
        let dispatch = dispatch.clone();
        move |files| load::requirements(&dispatch, files)
    });
    let typed = view.requirements.clone();
    let save = dispatch.calling(move |dispatch| share::save(dispatch, "requirements.txt", &typed));
    let error = match parsed {
        Some(Err(error)) => Some(prose(&error.to_string())),
        _ => None,
    };
    let hints = match parsed {
        Some(Ok(profile)) => profile.spelling_hints(),
        _ => Vec::new(),
    };
    let content = html! {
        <>
            { heading("Requirements") }
            <div class="profiles">{ for Profile::shipped_names().into_iter().map(|name| shipped_profile(name, scene)) }</div>
            <textarea rows="12" spellcheck="false" aria-label="Requirements" placeholder={EXAMPLE}
                aria-invalid={error.is_some().to_string()} value={view.requirements.clone()}
                oninput={typing(dispatch, Edit::Require)} />
            <p class="failed" role="status">{ error }</p>
            // Yew matches siblings by position, so loose hints would replace the text area while one types in it.
            <>{ for hints.iter().take(MAX_HINTS).map(|hint| paragraph("caution", &hint.to_string())) }</>
            <div class="row">
                { file_button("files", "Load a file", Pick::File, open) }
                { button("save", "Save as a file", save) }
            </div>
            { paragraph("quiet", ADVICE) }
        </>
    };
    scroller("editor", "Requirements editor", vec![content])
}

fn shipped_profile(name: &str, Scene { view, dispatch, .. }: &Scene) -> Html {
    let file = Profile::shipped_text(name).unwrap_or_default();
    let is_on = view.requirements == file;
    let text_after_click = if is_on { "" } else { file };
    toggle("", name, is_on, dispatch.edit(Edit::Require(text_after_click.into())))
}

fn tallies(judged: &[Judged], scene: &Scene) -> Html {
    let tally = |outcome: Outcome, class: &'static str, words: &str| {
        let count = judged.iter().filter(|judged| judged.outcome == outcome).count();
        let rule = Some(SubsetRule::Verdict(outcome));
        let subset = Subset { title: format!("Requirements: {outcome}"), devices: Vec::new(), rule };
        button(class, &format!("{} {words}", grouped(count as u64)), scene.dispatch.edit(Edit::List(subset)))
    };
    html! {
        <div class="toolbar tallies">
            { tally(Outcome::Meets, "meets", "meeting them") }
            { tally(Outcome::Fails, "fails", "failing") }
            { tally(Outcome::Unknown, "unknown", "unknown") }
        </div>
    }
}

/// Its rows are as high as their reasons need, so it cannot be windowed as the other lists are.
fn table(profile: &Profile, judged: &[Judged], limit: UseStateHandle<usize>, scene: &Scene) -> Html {
    let rows: Vec<_> = judged.iter().take(*limit).map(|judged| row(profile, judged, scene)).collect();
    let more = (judged.len() - rows.len()).min(MORE_DEVICES);
    let show_more = Callback::from(move |_| limit.set(*limit + MORE_DEVICES));
    let content = html! {
        <>
            <table>
                <thead>
                    <tr><th scope="col">{ "Device" }</th><th scope="col">{ "Verdict" }</th><th scope="col">{ "Why" }</th></tr>
                </thead>
                <tbody>{ for rows }</tbody>
            </table>
            if more > 0 { { button("", &format!("Show {}", counted(more, "more device")), show_more) } }
        </>
    };
    scroller("verdicts", "Verdicts", vec![content])
}

fn row(profile: &Profile, Judged { device, outcome }: &Judged, scene: &Scene) -> Html {
    let unmet = device.at().map(|at| verdict(&profile.requirements, at).unmet).unwrap_or_default();
    html! {
        <tr>
            <td class="name">{ span("clamped", name(device, scene)) }{ report_link(device, scene) }</td>
            <td>{ outcome_badge(*outcome) }</td>
            <td class="why">{ reasons(&unmet) }</td>
        </tr>
    }
}

pub fn outcome_badge(outcome: Outcome) -> Html {
    let class = match outcome {
        Outcome::Meets => "badge meets",
        Outcome::Fails => "badge fails",
        Outcome::Unknown => "badge unknown",
    };
    span(class, &outcome.to_string())
}

pub fn verdict_in_full(profile: &Profile, device: DeviceRef) -> Html {
    let Verdict { outcome, mut unmet, .. } = verdict(&profile.requirements, device);
    // What is unknown no longer matters once something fails.
    unmet.retain(|unmet| unmet.outcome == outcome);
    html! { <>{ outcome_badge(outcome) }{ reasons(&unmet) }</> }
}

/// The first, and the others folded below it.
fn reasons(unmet: &[Unmet]) -> Html {
    let [first, others @ ..] = unmet else { return Html::default() };
    let mut items: Vec<_> = others.iter().take(MAX_REASONS).map(reason).collect();
    if others.len() > MAX_REASONS {
        let left_out = counted(others.len() - MAX_REASONS, "more reason");
        items.push(paragraph("quiet", &format!("`clreport check` lists {left_out}.")));
    }
    let summary = text(&format!("and {}", counted(others.len(), "other")));
    html! {
        <div class="reasons">
            { reason(first) }
            if !others.is_empty() { { disclosure("", false, summary, list("", items)) } }
        </div>
    }
}

/// The requirement is left out where the actual value has named it already.
fn reason(unmet: &Unmet) -> Html {
    html! {
        <>
            { with_names(&unmet.actual) }
            if !unmet.actual.contains(&unmet.requirement) { { span_with_names("symbol", &format!("needs {}", unmet.requirement)) } }
            if let Some(reason) = &unmet.reason { { span("qualifier", reason) } }
        </>
    }
}
