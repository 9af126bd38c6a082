//! The ways in which reports come in.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element};
use yew::prelude::*;

use super::controls::{Pick, all, button, file_button};
use crate::browser::files;
use crate::session::{load, source};
use crate::state::{Action, Dialog, Dispatch};

pub fn choices(dispatch: &Dispatch) -> Html {
    let open = {
        let dispatch = dispatch.clone();
        Callback::from(move |offered| load::open(&dispatch, offered))
    };
    all(vec![
        file_button("files", "Open files", Pick::Files, open.clone()),
        file_button("folder", "Open a folder", Pick::Folder, open),
        button("paste", "Paste text", dispatch.on_click(Action::Dialog(Some(Dialog::Paste)))),
        button("samples", "Try the samples", dispatch.calling(|dispatch| load::open(dispatch, source::samples()))),
    ])
}

/// Takes what is dropped or pasted anywhere on the page. Says whether something is held over it.
#[hook]
pub fn use_drop_and_paste(dispatch: &Dispatch) -> bool {
    let is_dragging = use_state_eq(|| false);
    use_effect_with((), {
        let (dispatch, is_dragging) = (dispatch.clone(), is_dragging.setter());
        move |()| {
            let listeners = ["dragover", "dragleave", "drop", "paste"].map(|kind| {
                let (dispatch, is_dragging) = (dispatch.clone(), is_dragging.clone());
                let handle = move |event: &Event| {
                    is_dragging.set(handle(&dispatch, kind, event).is_some() && kind == "dragover")
                };
                EventListener::new_with_options(
                    &document(),
                    kind,
                    EventListenerOptions::enable_prevent_default(),
                    handle,
                )
            });
            move || drop(listeners)
        }
    });
    *is_dragging
}

/// `None` when the event is left to the browser.
fn handle(dispatch: &Dispatch, kind: &str, event: &Event) -> Option<()> {
    let transfer = match kind {
        "paste" => event.unchecked_ref::<ClipboardEvent>().clipboard_data()?,
        _ => event.unchecked_ref::<DragEvent>().data_transfer()?,
    };
    let has_files = transfer.types().includes(&"Files".into(), 0);
    let is_typing = || {
        event
            .target_dyn_into::<Element>()
            .is_some_and(|target| target.matches("input:read-write, textarea") == Ok(true))
    };
    // A link or a selection that is dragged within the page is no report.
    if !has_files && (kind != "paste" || is_typing()) {
        return None;
    }
    event.prevent_default();
    if matches!(kind, "drop" | "paste") {
        take(dispatch, &transfer, has_files);
    }
    Some(())
}

fn take(dispatch: &Dispatch, transfer: &DataTransfer, has_files: bool) {
    dispatch.send(Action::Dialog(None));
    if has_files {
        load::open(dispatch, files::transferred(transfer));
    } else {
        load::paste(dispatch, &transfer.get_data("text/plain").unwrap_or_default());
    }
}
