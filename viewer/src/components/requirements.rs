//! A program's requirements, and each device's verdict.

use std::rc::Rc;

use shared::display::{counted, grouped};
use shared::report::DeviceRef;
use shared::requirements::{Outcome, Profile, ProfileError, Unmet, Verdict, verdict};
use shared::workspace::{DeviceId, Subset};
use yew::prelude::*;

use super::controls::{
    Pick, all, button, clipped, file_button, group, heading, list, paragraph, prose, scroller, span, text, toggle,
    typing, vacancy, when,
};
use super::devices::{name, report_link};
use super::windowed::{Windowed, cell, head};
use crate::library::Listed;
use crate::scene::{Scene, use_derived};
use crate::session::{load, share};
use crate::state::Edit;

const EXAMPLE: &str =
    "# One on each line, such as:\ncl_khr_fp64\nopencl >= 1.2\nmemory >= 4GiB\nCL_DEVICE_MAX_WORK_GROUP_SIZE >= 256";
/// The most reasons that a column shows.
const MAX_REASONS: usize = 20;

/// `None` until something is typed.
pub type Parsed = Option<Result<Rc<Profile>, ProfileError>>;

type Judged = Vec<(Rc<Listed>, Outcome)>;

fn parse(scene: &Scene) -> Parsed {
    let text = &scene.view.requirements;
    (!text.trim().is_empty()).then(|| Profile::parse(text).map(Rc::new))
}

#[hook]
pub fn use_requirements(scene: &Scene) -> Parsed {
    Rc::unwrap_or_clone(use_derived(scene, |a, b| a.requirements == b.requirements, parse))
}

fn judge(profile: &Profile, device: DeviceRef) -> Verdict {
    verdict(&profile.requirements, device)
}

#[component]
pub fn Verdicts(scene: &Scene) -> Html {
    let parsed = use_requirements(scene);
    let judged = use_derived(scene, |a, b| a.requirements == b.requirements, judge_all);
    let results = match &parsed {
        Some(Ok(profile)) => all(vec![tallies(&judged, scene), table(profile.clone(), judged, scene.clone())]),
        _ => vacancy(
            "Can these devices run it?",
            "Pick a program, or write down what yours needs. Each device then gets a verdict.",
            Html::default(),
        ),
    };
    group("split requirements", vec![editor(&parsed, scene), group("stack", vec![results])])
}

fn judge_all(scene: &Scene) -> Judged {
    let Some(Ok(profile)) = parse(scene) else { return Vec::new() };
    let judged = |device: &Rc<Listed>| Some((device.clone(), profile.outcome(device.at()?)));
    scene.library.devices.iter().filter_map(judged).collect()
}

fn editor(parsed: &Parsed, Scene { view, dispatch, .. }: &Scene) -> Html {
    let shipped = |name| {
        let file = Profile::shipped_text(name).unwrap_or_default();
        let is_on = view.requirements == file;
        toggle("", name, is_on, dispatch.edit(Edit::Require(if is_on { "" } else { file }.into())))
    };
    let open = Callback::from({
        let dispatch = dispatch.clone();
        move |files| load::requirements(&dispatch, files)
    });
    let typed = view.requirements.clone();
    let save = dispatch.calling(move |dispatch| share::save(dispatch, "requirements.txt", &typed));
    let error = parsed.as_ref().and_then(|parsed| parsed.as_ref().err());
    let parts = vec![
        heading("Requirements"),
        group("profiles", Profile::shipped_names().map(shipped).into()),
        html! {
            <>
                <textarea rows="12" spellcheck="false" aria-label="Requirements" placeholder={EXAMPLE}
                    aria-invalid={error.is_some().to_string()} value={view.requirements.clone()} oninput={typing(dispatch, Edit::Require)} />
                <p class="failed" role="status">{ error.map(|error| prose(&error.to_string())) }</p>
            </>
        },
        group(
            "row",
            vec![file_button("files", "Load a file", Pick::File, open), button("save", "Save as a file", save)],
        ),
        paragraph(
            "quiet",
            "Join with `and`, `or` and `not`. `clreport check` reads the same file. Meeting requirements is necessary, not sufficient.",
        ),
    ];
    scroller("editor", "Requirements editor", parts)
}

fn tallies(judged: &Rc<Judged>, scene: &Scene) -> Html {
    let tally = |(outcome, class, verb): (Outcome, &'static str, &'static str)| {
        let devices: Vec<DeviceId> =
            judged.iter().filter(|judged| judged.1 == outcome).map(|judged| judged.0.id).collect();
        let label = format!("{} {verb}", grouped(devices.len() as u64));
        button(
            class,
            &label,
            scene.dispatch.edit(Edit::List(Subset { title: format!("Requirements: {outcome}"), devices })),
        )
    };
    let kinds = [
        (Outcome::Meets, "meets", "meeting them"),
        (Outcome::Fails, "fails", "failing"),
        (Outcome::Unknown, "unknown", "unknown"),
    ];
    group("toolbar tallies", kinds.map(tally).into())
}

fn table(profile: Rc<Profile>, judged: Rc<Judged>, scene: Scene) -> Html {
    let titles = [("name", "Device"), ("medium", "Verdict"), ("", "Why")];
    let head: Html = titles.into_iter().map(|(class, title)| head(class, text(title))).collect();
    let rows = judged.len();
    let row = Callback::from(move |index: usize| {
        let (device, outcome) = &judged[index];
        let unmet = device.at().map(|at| judge(&profile, at).unmet).unwrap_or_default();
        let why = unmet.first().map(|first| {
            let more = (unmet.len() > 1).then(|| format!("and {}", counted(unmet.len() - 1, "other")));
            let more = more.map(|more| button("plain", &more, scene.dispatch.edit(Edit::Compare([device.id].into()))));
            all(vec![group("row", vec![clipped("", &first.actual), more.unwrap_or_default()]), needed(first)])
        });
        all(vec![
            cell("name", all(vec![clipped("", name(device, &scene)), report_link(device, &scene)])),
            cell("", outcome_badge(*outcome)),
            cell("", why.unwrap_or_default()),
        ])
    });
    html! { <Windowed class="verdicts" label="Verdicts" {head} {rows} {row} /> }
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
    let Verdict { outcome, unmet } = judge(profile, device);
    let reason = |unmet: &Unmet| {
        let reason = unmet.reason.iter().map(|reason| span("qualifier", reason)).collect();
        all(vec![text(&unmet.actual), needed(unmet), reason])
    };
    // What is unknown no longer matters once something fails.
    let deciding = unmet.iter().filter(|unmet| unmet.outcome == outcome).take(MAX_REASONS);
    all(vec![outcome_badge(outcome), list("reasons", deciding.map(reason).collect())])
}

/// Left out where the actual value has named it already.
fn needed(unmet: &Unmet) -> Html {
    when(!unmet.actual.contains(&unmet.requirement), || clipped("symbol", &format!("needs {}", unmet.requirement)))
}
