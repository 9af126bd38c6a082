//! A table of any length, of which only the rows in sight are drawn.

use web_sys::Element;
use yew::prelude::*;

use super::scrolling::use_window_height;

/// In pixels, as in the stylesheet.
const ROW_HEIGHT: usize = 48;
/// Rows beyond each edge, so that the Tab key always has one to go to.
const MARGIN: usize = 2;
/// Rows come and go this many at a time, since any change makes the browser paint the whole table again.
const STRIDE: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub class: &'static str,
    pub label: &'static str,
    #[prop_or_default]
    pub scroller: NodeRef,
    /// The header's cells.
    pub head: Html,
    pub rows: usize,
    /// The cells of a row.
    pub row: Callback<usize, Html>,
}

#[component]
pub fn Windowed(props: &Props) -> Html {
    let top_row = use_state_eq(|| 0);
    let onscroll = {
        let top_row = top_row.setter();
        move |event: Event| {
            let row = event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT;
            top_row.set(row - row % STRIDE)
        }
    };
    let in_sight = use_window_height() / ROW_HEIGHT;
    let ahead = in_sight + STRIDE - 1;
    let end = (*top_row + ahead).min(props.rows);
    let start = end.saturating_sub(ahead + MARGIN);
    let row = |index: usize| html! { <Row key={index} {index} cells={&props.row} /> };
    html! {
        <section ref={&props.scroller} class={classes!("scroller", "listing", props.class)} aria-label={props.label} tabindex="0" {onscroll}>
            <table aria-rowcount={(props.rows + 1).to_string()}>
                <thead><tr aria-rowindex="1">{ props.head.clone() }</tr></thead>
                { spacer(start) }
                <tbody>{ for (start..end).map(row) }</tbody>
                { spacer(props.rows - end) }
            </table>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    index: usize,
    cells: Callback<usize, Html>,
}

/// A component, so that scrolling draws only the rows that come into sight.
#[component]
fn Row(RowProps { index, cells }: &RowProps) -> Html {
    html! { <tr aria-rowindex={(index + 2).to_string()}>{ cells.emit(*index) }</tr> }
}

/// Sized by an attribute, since the page's policy forbids inline styles.
fn spacer(rows: usize) -> Html {
    html! { <tbody class="spacer" aria-hidden="true"><tr><td height={(rows * ROW_HEIGHT).to_string()} /></tr></tbody> }
}

pub fn cell(class: &'static str, content: Html) -> Html {
    html! { <td {class}>{ content }</td> }
}

pub fn head(class: &'static str, content: Html) -> Html {
    html! { <th scope="col" {class}>{ content }</th> }
}
