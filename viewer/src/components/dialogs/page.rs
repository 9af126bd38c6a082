//! Asks which reports to save in a page.

use shared::display::counted;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::form;
use super::included::use_included;
use crate::components::controls::paragraph;
use crate::scene::Scene;
use crate::session::share;

#[component]
pub fn SavePage(scene: &Scene) -> Html {
    let included = use_included(scene);
    let reports = counted(included.entries.len(), "report");
    let words =
        format!("One file will hold the viewer, {reports} and your view. Whoever gets it can read all of that.");
    let parts = vec![paragraph("", &words), included.checkbox];
    let saved = scene.clone();
    form(parts, "Save", &scene.dispatch, move |_, _| {
        spawn_local(share::save_page(saved.clone(), included.entries.clone()))
    })
}
