//! Takes reports and comparisons out of the page: to the clipboard, or into files.

use std::collections::HashSet;
use std::rc::Rc;

use shared::compare::Comparison;
use shared::display::grouped;
use shared::export;
use shared::workspace::{Entry, Packer, page};
use wasm_bindgen_futures::spawn_local;

use super::source;
use super::work::Work;
use crate::browser::{self, describe};
use crate::scene::Scene;
use crate::selection::{self, Selection};
use crate::state::{Action, Dialog, Dispatch};

/// An export holds every cell in memory at once.
const MAX_COLUMNS: usize = 1000;

pub fn copy(dispatch: &Dispatch, text: Rc<str>, confirmation: &'static str) {
    let dispatch = dispatch.clone();
    spawn_local(async move {
        match browser::copy(&text).await {
            Ok(()) => dispatch.toast(confirmation),
            Err(_) => dispatch.send(Action::Dialog(Some(Dialog::Copy(text)))),
        }
    });
}

pub fn save(dispatch: &Dispatch, name: &str, text: &str) {
    if let Err(error) = browser::download(name, text) {
        dispatch.fail(name, format!("cannot be saved ({})", describe(&error)));
    }
}

pub fn copy_comparison(scene: &Scene) {
    if let Some(markdown) = exported(scene, export::markdown) {
        copy(&scene.dispatch, markdown.into(), "Copied the comparison as Markdown");
    }
}

pub fn save_csv(scene: &Scene) {
    if let Some(csv) = exported(scene, export::csv) {
        save(&scene.dispatch, "clreport-comparison.csv", &csv);
    }
}

/// The columns of every page, and the rows that are shown.
fn exported(
    Scene { library, view, dispatch }: &Scene,
    export: fn(&Comparison, &export::Options) -> String,
) -> Option<String> {
    let selection = Selection::new(library, view);
    if selection.groups.len() > MAX_COLUMNS {
        let limit = grouped(MAX_COLUMNS as u64);
        dispatch
            .fail("The comparison", format!("has more than {limit} columns, too many to export; choose fewer devices"));
        return None;
    }
    let comparison = Comparison::arranged(&selection::columns(&view.columns, library, view), selection::options(view));
    Some(export(&comparison, &export::Options { filter: selection::filter(view), exact_values: view.exact_values }))
}

pub fn copy_summary(dispatch: &Dispatch, entry: &Entry) {
    copy(dispatch, export::markdown_summary(&entry.name, &entry.report).into(), "Copied the summary as Markdown");
}

pub fn save_dump(dispatch: &Dispatch, entry: &Entry) {
    let file = entry.name.rsplit('/').next().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    save(dispatch, &format!("{stem}.json"), &entry.report.to_json());
}

pub fn save_page(scene: &Scene) {
    let scene = scene.clone();
    spawn_local(async move {
        let packed = pack(&scene, &scene.library.entries(), &|packer| packer.fits_a_page()).await;
        match packed.and_then(|packed| page::embed(&source::page(), &packed)) {
            Some(page) => save(&scene.dispatch, "clreport-workspace.html", &page),
            None => scene.dispatch.fail("The workspace", "is too large for one page; remove some reports".into()),
        }
    });
}

/// The reports that have a column.
pub fn compared_entries(scene: &Scene) -> Vec<Entry> {
    let compared: HashSet<_> = scene.view.columns.iter().map(|device| device.report).collect();
    scene.library.split(&|id| compared.contains(&id)).0
}

/// Gives up as soon as `go_on` says no.
pub async fn pack(scene: &Scene, entries: &[Entry], go_on: &dyn Fn(&Packer) -> bool) -> Option<String> {
    let mut work = Work::new(&scene.dispatch, "Packing", entries.len());
    let mut packer = Packer::new(entries, &scene.view);
    while packer.advance() {
        work.step().await;
        go_on(&packer).then_some(())?;
    }
    Some(packer.finish())
}
