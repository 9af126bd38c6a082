//! The chosen devices side by side.

mod cell;
mod heads;
mod lead;
mod row;
mod summary;

use std::rc::Rc;

use shared::compare::{Comparison, Row};
use shared::display::{counted, grouped};
use shared::workspace::Tab;
use yew::prelude::*;

use super::controls::{
    all, button, checkbox, group, icon_button, scroller, search_box, span, text, toolbar, typing, vacancy, when,
};
use super::requirements;
use crate::browser;
use crate::scene::{Same, Scene, use_derived};
use crate::selection::{self, PAGE, Selection};
use crate::state::{Devices, Edit};
use row::{ComparisonRow, full_width_row};

/// The most rows of one section that are drawn. A real device has under half as many extensions.
const MAX_ROWS: usize = 400;

type Shown<'a> = [(&'static str, Vec<&'a Row>)];

/// The columns that are drawn.
#[derive(PartialEq)]
struct Page {
    groups: Vec<Devices>,
    baseline: usize,
}

#[component]
pub fn Compare(scene: &Scene) -> Html {
    let selection = use_derived(scene, Selection::agree, |scene| Selection::new(&scene.library, &scene.view));
    let requirements = requirements::use_requirements(scene);
    let turned_to = use_state_eq(|| 0);
    let number = (*turned_to).min(selection.pages() - 1);
    let indices = selection.page(number);
    let page = Rc::new(Page {
        groups: indices.iter().map(|&index| selection.groups[index].clone()).collect(),
        baseline: indices.partition_point(|&index| index < selection.baseline),
    });
    let comparison = use_memo((Same(scene.library.clone()), page.clone()), |(library, page)| {
        let devices: Vec<_> = page.groups.iter().map(|group| group[0]).collect();
        let mut comparison = Comparison::new(&selection::columns(&devices, &library.0, &scene.view), page.baseline);
        for (heading, group) in comparison.layout.headings.iter_mut().zip(&page.groups) {
            heading.count = group.len();
        }
        comparison
    });
    if page.groups.is_empty() {
        let choose = button("primary", "Choose devices", scene.dispatch.edit(Edit::Show(Tab::Devices)));
        return vacancy("Nothing to compare", "Tick devices in the list to give them a column here.", choose);
    }
    let shown = comparison.shown(&selection::filter(&scene.view));
    let is_searching = !scene.view.search.trim().is_empty();
    let table = html! {
        <table class={classes!(format!("columns-{}", page.groups.len()))}>
            <thead>{ heads::names(&comparison, &page, scene) }</thead>
            <tbody>
                { heads::controls(&selection, &indices, scene) }
                { row::verdicts(&requirements, &page, scene) }
            </tbody>
            if !is_searching { { summary::summary(&comparison, scene.view.exact_values) } }
            { sections(&comparison, &shown, scene.view.exact_values) }
        </table>
    };
    let lead = when(!is_searching, || lead::findings(&page, scene));
    all(vec![
        tools(scene, &comparison, pager(&selection, number, turned_to.setter())),
        group(
            "split",
            vec![
                contents(&shown, !is_searching && !comparison.summary.is_empty()),
                scroller("comparison", "Comparison", vec![lead, table]),
            ],
        ),
    ])
}

fn tools(scene: &Scene, comparison: &Comparison, pager: Html) -> Html {
    let Scene { view, dispatch, .. } = scene;
    let option = |is_offered: bool, label: &str, is_on: bool, edit: fn(bool) -> Edit| {
        when(is_offered, || checkbox(label, is_on, dispatch.edit(edit(!is_on))))
    };
    let differences = format!("Differences only ({})", grouped(comparison.differences() as u64));
    toolbar(vec![
        search_box(
            "Search the comparison",
            "Search properties and values",
            &view.search,
            typing(dispatch, Edit::Search),
        ),
        group(
            "options",
            vec![
                option(
                    comparison.layout.headings.len() > 1,
                    &differences,
                    view.differences_only,
                    Edit::DifferencesOnly,
                ),
                option(true, "Exact values", view.exact_values, Edit::ExactValues),
                option(view.columns.len() > 1, "Fold identical", !view.unfolded, Edit::Fold),
            ],
        ),
        span("gap", ""),
        pager,
        button("add choose", "Choose devices", dispatch.edit(Edit::Show(Tab::Devices))),
    ])
}

fn pager(selection: &Selection, number: usize, turn: UseStateSetter<usize>) -> Html {
    if selection.pages() == 1 {
        return Html::default();
    }
    let turn = |number: usize| {
        let turn = turn.clone();
        (number < selection.pages()).then(|| Callback::from(move |_| turn.set(number)))
    };
    let others = selection.groups.len() - 1;
    let (first, last) = (number * (PAGE - 1) + 1, ((number + 1) * (PAGE - 1)).min(others));
    group(
        "pager",
        vec![
            icon_button("left", "Previous columns", number.checked_sub(1).and_then(turn)),
            span("quiet", &format!("Baseline with {first}–{last} of {}", grouped(others as u64))),
            icon_button("right", "Next columns", turn(number + 1)),
        ],
    )
}

fn contents(shown: &Shown, has_summary: bool) -> Html {
    let item = |title: &'static str, differing: usize| {
        let onclick = move |_| browser::scroll_to(&row::section_id(title));
        html! {
            <button type="button" {onclick}>
                { text(title) }
                { when(differing > 0, || span("count", &format!("≠ {differing}"))) }
            </button>
        }
    };
    let items = shown.iter().map(|(title, rows)| item(title, rows.iter().filter(|row| row.differs).count()));
    html! { <nav class="contents" aria-label="Sections">{ when(has_summary, || item(summary::TITLE, 0)) }{ for items }</nav> }
}

fn sections(comparison: &Rc<Comparison>, shown: &Shown, exact: bool) -> Html {
    if shown.is_empty() {
        return html! { <tbody>{ full_width_row(comparison, "No row is left to show. Change the search, or untick “Differences only”.") }</tbody> };
    }
    let section = |&(title, ref rows): &(&'static str, Vec<&Row>)| {
        let section = comparison.sections.iter().position(|section| section.title == title).unwrap_or_default();
        let draw = |row: &&Row| {
            let index = comparison.sections[section]
                .rows
                .iter()
                .position(|other| std::ptr::eq(other, *row))
                .unwrap_or_default();
            html! { <ComparisonRow key={index} comparison={Same(comparison.clone())} {section} {index} {exact} /> }
        };
        let hidden = rows.len().saturating_sub(MAX_ROWS);
        let more = (hidden > 0).then(|| {
            full_width_row(comparison, &format!("{}: search for them, or save the CSV.", counted(hidden, "more row")))
        });
        row::section(comparison, title, vec![rows.iter().take(MAX_ROWS).map(draw).collect(), more.unwrap_or_default()])
    };
    shown.iter().map(section).collect()
}
