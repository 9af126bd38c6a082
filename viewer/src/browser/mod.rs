//! The browser's interfaces, in the shapes that the viewer needs. Nothing here knows about reports.

pub mod database;
pub mod files;
mod folders;
pub mod network;
pub mod slices;

use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use js_sys::{Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

pub type Outcome<T> = Result<T, JsValue>;

/// Long enough for a person to answer a "Save as" dialog.
const DOWNLOAD_MILLISECONDS: u32 = 120_000;

/// The browser's own words for a failure.
pub fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| "no cause was given".into(), |error| error.to_string().into())
}

/// Awaits an interface that takes one callback for success and one for failure.
fn called_back(start: &mut dyn FnMut(Function, Function)) -> JsFuture {
    Promise::new(&mut |resolve, reject| start(resolve, reject)).into()
}

pub async fn copy(text: &str) -> Outcome<()> {
    let clipboard = window().navigator().clipboard();
    // A page that came over plain HTTP has none.
    if clipboard.is_undefined() {
        return Err(JsValue::UNDEFINED);
    }
    JsFuture::from(clipboard.write_text(text)).await.map(drop)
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

pub fn scroll_to(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        element.scroll_into_view();
    }
}
