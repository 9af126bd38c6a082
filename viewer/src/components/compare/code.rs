//! Above the comparison: the code that two drivers made of one source file, as a diff.

use std::rc::Rc;

use shared::compare::{CodeVersions, DiffLine, code_diff, code_versions};
use shared::display::{counted, grouped, printable};
use yew::prelude::*;

use crate::components::controls::{button, checkbox, paragraph, span, text, toggle};
use crate::scene::{Same, Scene};
use crate::selection;

/// How many lines of a diff are drawn at first, and at each click for more.
const LINES_AT_A_TIME: usize = 1000;
const MAX_VERSIONS: usize = 16;

pub fn diffs(scene: &Scene) -> Html {
    let files = code_versions(&selection::chosen_columns(&scene.library, &scene.view));
    files.into_iter().map(|file| html! { <CodeCard file={Same(Rc::new(file))} /> }).collect()
}

#[derive(PartialEq, Properties)]
struct Props {
    file: Same<CodeVersions>,
}

/// The diff is worked out only once the card is opened.
#[component]
fn CodeCard(Props { file }: &Props) -> Html {
    let was_opened = use_state(|| false);
    let ontoggle = setting(&was_opened, true);
    html! {
        <details class="card code-diff" {ontoggle}>
            <summary>
                { span("name", &format!("Code of {}", file.0.title)) }
                { span("gist", &format!("differs: {}", counted(file.0.versions.len(), "version"))) }
            </summary>
            if *was_opened { <Diff file={Same(file.0.clone())} /> }
        </details>
    }
}

#[component]
fn Diff(Props { file }: &Props) -> Html {
    let (chosen_from, chosen_to) = (use_state(|| 0), use_state(|| 1));
    let ignore_numbering = use_state(|| false);
    let limit = use_state(|| LINES_AT_A_TIME);
    // A column can be removed while its version is chosen.
    let versions = &file.0.versions;
    let from_index = if *chosen_from < versions.len() { *chosen_from } else { 0 };
    let to_index = if *chosen_to < versions.len() { *chosen_to } else { 1 };
    let (from, to) = (&versions[from_index], &versions[to_index]);
    let inputs = (Same(file.0.clone()), from_index, to_index, *ignore_numbering);
    let diff = use_memo(inputs, |_| code_diff(&from.code, &to.code, *ignore_numbering));

    let choice = |label: &'static str, state: &UseStateHandle<usize>, chosen: usize| {
        let each = versions.iter().take(MAX_VERSIONS).enumerate();
        let buttons = each.map(|(index, version)| toggle("", &version.origin, index == chosen, setting(state, index)));
        html! { <div class="versions" role="group" aria-label={label}>{ span("quiet", label) }{ for buttons }</div> }
    };
    let count = |is_counted: fn(&&DiffLine) -> bool| grouped(diff.iter().filter(is_counted).count() as u64);
    let (removed, added) =
        (count(|it| matches!(it, DiffLine::Removed(_))), count(|it| matches!(it, DiffLine::Added(_))));
    let notes = [from, to].map(|version| version.note.as_ref().map(|note| format!("{}: {note}", version.origin)));
    html! {
        <section>
            { choice("From", &chosen_from, from_index) }
            { choice("To", &chosen_to, to_index) }
            <div class="versions">
                { checkbox("Ignore register numbers", *ignore_numbering, setting(&ignore_numbering, !*ignore_numbering)) }
                { span("quiet tally", &format!("Lines: {removed} removed, {added} added")) }
            </div>
            if from.has_other_source_than(to) {
                { paragraph("caution", "The two source files differ, so the drivers may not be the cause.") }
            }
            { for notes.iter().flatten().map(|note| span("quiet", note)) }
            if !diff.is_empty() { <pre class="listing" tabindex="0">{ for diff.iter().take(*limit).map(line) }</pre> }
            if diff.len() > *limit { { button("", "Show more lines", setting(&limit, *limit + LINES_AT_A_TIME)) } }
        </section>
    }
}

fn setting<T: Copy + 'static, Event>(state: &UseStateHandle<T>, value: T) -> Callback<Event> {
    let state = state.clone();
    Callback::from(move |_| state.set(value))
}

fn line(line: &DiffLine) -> Html {
    let signed = |sign: char, code: &str| format!("{sign} {}\n", printable(&code.replace('\t', "    ")));
    match line {
        DiffLine::Same(code) => html! { <span>{ signed(' ', code) }</span> },
        DiffLine::Removed(code) => html! { <del>{ signed('-', code) }</del> },
        DiffLine::Added(code) => html! { <ins>{ signed('+', code) }</ins> },
        DiffLine::Skipped(count) => html! { <span class="skipped">{ text(&counted(*count, "unchanged line")) }</span> },
    }
}
