//! The browser's history. Each entry holds a shelf of the storage and a place within that workspace.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{history, window};
use js_sys::Array;
use shared::workspace::{self, View};
use wasm_bindgen::{JsCast, JsValue};

use super::store::OWN_SHELF;
use super::{Session, source};
use crate::state::Edit;

/// The shelf that this tab showed before a reload.
pub fn shelf() -> Option<u64> {
    Some(entry()?.get(0).as_f64()? as u64)
}

/// A change of tab, report or subset makes a new entry; typing in the filter does not.
pub fn record(shelf: u64, view: &View) {
    let new = View {
        tab: view.tab,
        report: view.report,
        filter: view.filter.clone(),
        subset: view.subset.clone(),
        ..View::default()
    };
    let state = state(shelf, workspace::header(&new, 0).into());
    // A browser may refuse a rapid series of these, which costs only a step of history.
    let _ = match place() {
        Some(old) if old == new => Ok(()),
        Some(old) if (old.tab, old.report, &old.subset) != (new.tab, new.report, &new.subset) => {
            history().push_state(&state, "")
        }
        _ => history().replace_state(&state, ""),
    };
}

/// Follows the back and forward buttons, and a new link in the address bar.
pub fn listen(session: Rc<Session>) -> EventListener {
    EventListener::new(&window(), "popstate", move |_| match place() {
        Some(place) if shelf() == Some(session.number.get()) => {
            session.dispatch.send(Edit::Return(Rc::new(place)).into())
        }
        _ => reload(),
    })
}

pub fn follow(fragment: &str) {
    restart(&JsValue::NULL, &(bare_address() + fragment));
}

pub fn go_to_own_workspace() {
    restart(&state(OWN_SHELF, JsValue::NULL), &bare_address());
}

pub fn address() -> String {
    window().location().href().unwrap_or_default()
}

/// The page's address without a fragment.
pub fn bare_address() -> String {
    address().split('#').next().unwrap_or_default().into()
}

fn restart(state: &JsValue, address: &str) {
    let _ = history().push_state_with_url(state, "", Some(address));
    reload();
}

fn reload() {
    let _ = window().location().reload();
}

fn state(shelf: u64, place: JsValue) -> Array {
    Array::of3(&(shelf as f64).into(), &place, &source::seal().into())
}

/// `None` also when the page's file has been written again since.
fn entry() -> Option<Array> {
    history().state().ok()?.dyn_into().ok().filter(|entry: &Array| entry.get(2).as_string() == Some(source::seal()))
}

fn place() -> Option<View> {
    Some(workspace::read_header(&entry()?.get(1).as_string()?).ok()?.0)
}
