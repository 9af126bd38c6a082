//! The chosen devices side by side.

mod body;
mod cell;
mod code;
mod column_controls;
mod heads;
mod lead;
mod row;
mod summary;
mod tools;
mod viewport;

use std::rc::Rc;

use shared::compare::{Comparison, Layout, Table};
use shared::workspace::Tab;
use yew::prelude::*;

use super::controls::{button, vacancy};
use super::measured::slow_devices;
use super::scrolling::use_top_on_change;
use crate::scene::{Same, Scene, use_derived};
use crate::selection;
use crate::state::{Dispatch, Edit};
use body::{Body, ShownSection};
use column_controls::ColumnControls;
use viewport::{Viewport, use_viewport};

/// All that it takes to draw a row.
struct Sheet {
    /// Of every chosen column, in sight or not.
    comparison: Rc<Comparison>,
    viewport: Viewport,
    exact_values: bool,
    dispatch: Dispatch,
}

#[component]
pub fn Compare(scene: &Scene) -> Html {
    if scene.view.columns.is_empty() {
        let choose = button("primary", "Choose devices", scene.dispatch.edit(Edit::Show(Tab::Devices)));
        return vacancy("Nothing to compare", "Tick devices in the list to give them a column here.", choose);
    }
    html! { <SideBySide ..scene.clone() /> }
}

#[component]
fn SideBySide(scene: &Scene) -> Html {
    let Scene { library, view, dispatch } = scene;
    let table = use_derived(scene, |a, b| a.columns == b.columns, read_values);
    let comparison = use_memo(scene.inputs(selection::agree_on_layout), |_| {
        let layout = Layout::new(&selection::chosen_columns(library, view), selection::options(view));
        Comparison::of(&table, layout)
    });
    let findings = use_derived(scene, |a, b| a.columns == b.columns, lead::findings);
    let code_diffs = use_derived(scene, selection::agree_on_layout, code::diffs);
    let filter = selection::filter(view);
    let shown = use_memo((Same(comparison.clone()), filter.clone()), |_| ShownSection::all(&comparison, &filter));

    let scroller = use_node_ref();
    use_top_on_change(&scroller, filter.clone());
    let measured = use_viewport(&scroller, &comparison.layout, scene);
    let viewport = measured.clone().unwrap_or_default();
    let sheet = use_memo((Same(comparison.clone()), viewport.clone(), view.exact_values), |_| Sheet {
        comparison: comparison.clone(),
        viewport,
        exact_values: view.exact_values,
        dispatch: dispatch.clone(),
    });

    let is_searching = !view.search.trim().is_empty();
    let has_summary = !is_searching && !comparison.summary.is_empty();
    let onscroll = sheet.viewport.follow_scrolling(dispatch);
    html! {
        <>
            { tools::toolbar(&sheet, scene) }
            <div class="split">
                { tools::contents(&shown, has_summary) }
                <section ref={&scroller} class="scroller comparison" aria-label="Comparison" tabindex="0" {onscroll}>
                    if !is_searching {
                        <div class="findings">
                            { lead::device_changes(&comparison.layout, dispatch) }
                            { slow_devices(&comparison.layout) }
                            { (*findings).clone() }
                            { (*code_diffs).clone() }
                        </div>
                    }
                    if measured.is_some() {
                        <table aria-colcount={(1 + comparison.layout.headings.len().max(2)).to_string()}>
                            <thead>{ heads::names(&sheet, scene) }</thead>
                            <ColumnControls sheet={Same(sheet.clone())} scene={scene.clone()} />
                            if has_summary { <summary::Summary sheet={Same(sheet.clone())} /> }
                            <Body sheet={Same(sheet.clone())} shown={Same(shown.clone())} {filter} scroller={scroller.clone()} />
                        </table>
                    }
                </section>
            </div>
        </>
    }
}

fn read_values(scene: &Scene) -> Table {
    Table::new(&selection::columns(&scene.view.columns, &scene.library))
}
