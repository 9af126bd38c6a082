//! The browser's interfaces, in the shapes that the viewer needs. Nothing here knows about reports.

pub mod database;
pub mod files;
mod folders;
pub mod network;
pub mod scroll;
pub mod slices;
pub mod tabs;

use std::cell::Cell;

use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use js_sys::{Date, Function, Math, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

pub type Outcome<T> = Result<T, JsValue>;

/// Long enough for a person to answer a "Save as" dialog.
const DOWNLOAD_MILLISECONDS: u32 = 120_000;

/// In milliseconds since 1970.
pub fn now() -> u64 {
    Date::now() as u64
}

/// The first of a run of numbers that follows all earlier runs.
/// They follow the clock and end in random digits, so that other tabs get other numbers.
pub fn unique_numbers(count: usize) -> u64 {
    thread_local!(static NEXT: Cell<u64> = const { Cell::new(0) });
    let first = NEXT.get().max(now() * 1000 + (Math::random() * 1000.0) as u64);
    NEXT.set(first + count as u64);
    first
}

/// The browser's own words for a failure.
pub fn describe(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.to_string().into(),
        None => "no cause was given".into(),
    }
}

/// Awaits an interface that takes one callback for success and one for failure.
fn called_back(mut start: impl FnMut(Function, Function)) -> JsFuture {
    Promise::new(&mut start).into()
}

pub async fn copy(text: &str) -> Outcome<()> {
    let clipboard = window().navigator().clipboard();
    // A page that came over plain HTTP has none.
    if clipboard.is_undefined() {
        return Err(JsValue::UNDEFINED);
    }
    JsFuture::from(clipboard.write_text(text)).await?;
    Ok(())
}

pub fn download(name: &str, text: &str) -> Outcome<()> {
    let address =
        gloo::file::ObjectUrl::from(gloo::file::Blob::new_with_options(text, Some("application/octet-stream")));
    let link: HtmlElement = document().create_element("a")?.unchecked_into();
    link.set_attribute("href", &address)?;
    link.set_attribute("download", name)?;
    link.click();
    Timeout::new(DOWNLOAD_MILLISECONDS, move || drop(address)).forget();
    Ok(())
}

pub fn hide_popover(id: &str) {
    if let Some(popover) = document().get_element_by_id(id) {
        let _ = popover.unchecked_into::<HtmlElement>().hide_popover();
    }
}
