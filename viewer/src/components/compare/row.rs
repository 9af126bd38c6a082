//! The table's rows and sections.

use shared::compare::{Comparison, Row, RowKind};
use yew::prelude::*;

use super::Page;
use super::cell::cell;
use crate::components::controls::{all, documented, external_link, span, text, when};
use crate::components::requirements::{self, Parsed};
use crate::components::windowed;
use crate::scene::{Same, Scene};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub comparison: Same<Comparison>,
    pub section: usize,
    pub index: usize,
    pub exact: bool,
}

/// A component, so that a search leaves the rows that stay untouched.
#[component]
pub fn ComparisonRow(props: &Props) -> Html {
    draw(&props.comparison.0.sections[props.section].rows[props.index], props.exact)
}

pub fn draw(row: &Row, exact: bool) -> Html {
    let mut cells: Vec<_> = row.cells.iter().map(|each| cell(each, exact)).collect();
    if cells.len() == 1 {
        let explanation = if let RowKind::Property(key) = row.kind { key.explanation } else { "" };
        cells.push(windowed::cell("explanation", text(explanation)));
    }
    frame(if row.differs { "differs" } else { "" }, label(row, exact), cells)
}

fn label(row: &Row, exact: bool) -> Html {
    match row.kind {
        RowKind::Property(key) => {
            let name = match row.docs() {
                Some(docs) => external_link(
                    &row.label,
                    docs.url,
                    format!("{key}\n{}\n{}", key.explanation, docs.kind.description()),
                ),
                None => documented(&row.label, None),
            };
            all(vec![name, when(exact, || span("symbol", key.name))])
        }
        RowKind::Extension => html! { <code>{ documented(&row.label, row.docs()) }</code> },
        RowKind::Derived => all(vec![text(&row.label), span("tag", "derived")]),
        RowKind::Other => {
            all(vec![text(&row.label), row.qualifier.iter().map(|words| span("qualifier", words)).collect()])
        }
    }
}

fn frame(class: &'static str, label: Html, cells: Vec<Html>) -> Html {
    html! { <tr {class}><th scope="row">{ label }</th>{ for cells }</tr> }
}

pub fn plain_row(class: &'static str, label: &str, contents: Vec<Html>) -> Html {
    let explanation = (contents.len() == 1).then(|| windowed::cell("explanation", Html::default()));
    frame(
        class,
        text(label),
        contents.into_iter().map(|content| windowed::cell("", content)).chain(explanation).collect(),
    )
}

/// Counts the labels and, beside a single device, the explanations.
fn span_of(comparison: &Comparison) -> String {
    (1 + comparison.layout.headings.len().max(2)).to_string()
}

pub fn full_width_row(comparison: &Comparison, words: &str) -> Html {
    html! { <tr class="remark"><td colspan={span_of(comparison)}>{ span("", words) }</td></tr> }
}

pub fn section(comparison: &Comparison, title: &'static str, rows: Vec<Html>) -> Html {
    html! {
        <tbody key={title} id={section_id(title)}>
            <tr class="section"><th scope="rowgroup" colspan={span_of(comparison)}>{ span("", title) }</th></tr>
            { for rows }
        </tbody>
    }
}

pub fn section_id(title: &str) -> String {
    format!("section-{}", title.replace(' ', "-"))
}

pub fn verdicts(requirements: &Parsed, page: &Page, scene: &Scene) -> Html {
    let Some(Ok(requirements)) = requirements else { return Html::default() };
    let verdict = |devices: &crate::state::Devices| {
        let device = scene.library.device(devices[0]).and_then(|device| device.at());
        device.map_or_else(|| span("quiet", "no device"), |device| requirements::verdict_in_full(requirements, device))
    };
    let label = requirements.name.as_ref().map_or("Requirements".into(), |name| format!("Requirements of {name}"));
    plain_row("", &label, page.groups.iter().map(verdict).collect())
}
