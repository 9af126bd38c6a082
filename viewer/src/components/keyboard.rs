//! The keys for undo and redo, and where the focus goes when its element is gone.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};
use yew::prelude::*;

use crate::state::{Action, Dispatch};

pub fn is_in_text_field(event: &Event) -> bool {
    let target = event.target_dyn_into::<Element>();
    target.is_some_and(|target| target.matches("input:read-write, textarea") == Ok(true))
}

/// Right after typing, and in a dialog, these keys keep the meaning that the browser gives them.
#[hook]
pub fn use_undo_keys(dispatch: &Dispatch) {
    let dispatch = dispatch.clone();
    use_effect_with((), move |()| {
        let has_typed = Rc::new(Cell::new(false));
        let note = |kind, is_typing| {
            let has_typed = has_typed.clone();
            EventListener::new(&document(), kind, move |event| has_typed.set(is_typing && is_in_text_field(event)))
        };
        let (typed, moved) = (note("input", true), note("focusout", false));
        let options = EventListenerOptions::enable_prevent_default();
        let pressed = EventListener::new_with_options(&document(), "keydown", options, move |event| {
            if let Some(action) = event.dyn_ref().and_then(undo_action)
                && !has_typed.get()
                && find("dialog[open]").is_none()
            {
                event.prevent_default();
                dispatch.send(action);
            }
        });
        move || drop([typed, moved, pressed])
    });
}

fn undo_action(event: &KeyboardEvent) -> Option<Action> {
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() {
        return None;
    }
    let mut key = event.key().to_lowercase();
    // With a layout that has no Latin letters, the key's position counts.
    if !key.is_ascii() {
        key = event.code().trim_start_matches("Key").to_lowercase();
    }
    match key.as_str() {
        "z" if event.shift_key() => Some(Action::Redo),
        "z" => Some(Action::Undo),
        "y" if event.ctrl_key() => Some(Action::Redo),
        _ => None,
    }
}

/// When the focused control has been removed or disabled, the keyboard goes on from the tab's content.
#[hook]
pub fn use_focus_rescue() {
    let last_focused = use_mut_ref(|| None::<Element>);
    use_effect_with((), {
        let last_focused = last_focused.clone();
        move |()| {
            let listener = EventListener::new(&document(), "focusin", move |event| {
                last_focused.replace(event.target_dyn_into());
            });
            move || drop(listener)
        }
    });
    use_effect(move || {
        let is_gone = |element: &Element| !element.is_connected() || element.has_attribute("disabled");
        let was_lost = last_focused.borrow().as_ref().is_some_and(is_gone);
        if was_lost && let Some(content) = find("main .scroller").or_else(|| find("main")) {
            let options = FocusOptions::new();
            options.set_prevent_scroll(true);
            let _ = content.focus_with_options(&options);
        }
    });
}

fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}
