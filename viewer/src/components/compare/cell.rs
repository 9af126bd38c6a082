//! One value in the table.

use shared::compare::{Cell, Content, Item};
use shared::display::{grouped, printable};
use yew::prelude::*;

use crate::components::controls::{all, bar, span, text};

/// Longer lists and texts start folded.
const SHORT_LIST: usize = 8;
const SHORT_TEXT: usize = 240;
/// How much of a folded list shows.
const PREVIEW: usize = 3;
/// Items up to this long run on; longer ones take a line each.
const WORD: usize = 24;
/// Each run of marked items is an element.
const MAX_RUNS: usize = 200;

pub fn cell(cell: &Cell, exact: bool) -> Html {
    let title =
        cell.exact.as_deref().filter(|exact| exact.len() <= SHORT_TEXT).map(|exact| printable(exact).into_owned());
    html! {
        <td class={cell.differs.then_some("differs")} {title}>
            { content(&cell.content) }
            { cell.ratio.as_deref().map(|ratio| span("ratio", ratio)) }
            { cell.exact.as_deref().filter(|_| exact).map(|exact| html! { <span class="symbol">{ long_text(exact) }</span> }) }
            { cell.bar.map(|percent| bar(percent.into())) }
        </td>
    }
}

fn content(content: &Content) -> Html {
    match content {
        Content::Text(words) => long_text(words),
        Content::List(items) => list(items),
        Content::Present(version) => span("present", &version.map_or("yes".into(), |version| version.to_string())),
        Content::Absent => span("absent", "no"),
        Content::Failed(_) => span("failed", &content.text()),
        Content::NotOffered => span("quiet", &content.text()),
        Content::NotRecorded | Content::Varies => span("unknown", &content.text()),
    }
}

fn long_text(words: &str) -> Html {
    let Some((cut, _)) = words.char_indices().nth(SHORT_TEXT) else { return text(words) };
    html! { <Folded preview={text(&words[..cut])} whole={text(words)} more="all" /> }
}

fn list(items: &[Item]) -> Html {
    let separator =
        if items.iter().any(|item| item.text.len() > WORD || item.text.contains(',')) { "\n" } else { ", " };
    folded(items, separator, SHORT_LIST)
}

pub fn folded(items: &[Item], separator: &'static str, most_unfolded: usize) -> Html {
    if items.len() <= most_unfolded.max(PREVIEW) {
        return runs(items, separator);
    }
    let more = format!("all {}", grouped(items.len() as u64));
    html! { <Folded preview={runs(&items[..PREVIEW], separator)} whole={runs(items, separator)} {more} /> }
}

/// Marks the items that another column lacks.
fn runs(items: &[Item], separator: &'static str) -> Html {
    let joined =
        |run: &[Item]| Html::from(run.iter().map(|item| printable(&item.text)).collect::<Vec<_>>().join(separator));
    let runs: Vec<_> = items.chunk_by(|a, b| a.differs == b.differs).collect();
    if runs.len() > MAX_RUNS {
        return joined(items);
    }
    let run = |run: &[Item]| {
        if run[0].differs {
            html! { <mark>{ joined(run) }</mark> }
        } else {
            joined(run)
        }
    };
    runs.into_iter().flat_map(|each| [separator.into(), run(each)]).skip(1).collect()
}

#[derive(PartialEq, Properties)]
struct FoldedProps {
    preview: Html,
    whole: Html,
    more: AttrValue,
}

/// Unlike `<details>`, it adds the rest to the page only when asked.
#[component]
fn Folded(props: &FoldedProps) -> Html {
    let is_open = use_state_eq(|| false);
    let (shown, label) = if *is_open {
        (props.whole.clone(), "fewer")
    } else {
        (all(vec![props.preview.clone(), text("…")]), &*props.more)
    };
    let expanded = is_open.to_string();
    let onclick = move |_| is_open.set(!*is_open);
    html! { <>{ shown }<button type="button" class="plain more" aria-expanded={expanded} {onclick}>{ text(label) }</button></> }
}
