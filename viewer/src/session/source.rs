//! What the page's own file holds: itself, its samples, and any workspace that was saved in it.

use gloo::utils::{document, document_element, window};
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::browser::files::Offered;

/// A packed workspace ends in its checksum, which takes this many characters.
const CHECKSUM_LENGTH: usize = 8;

thread_local! {
    static BODY: String = gloo::utils::body().outer_html();
    static CHECKSUM: String = workspace().unwrap_or_default().chars().rev().take(CHECKSUM_LENGTH).collect();
}

/// Remembers the body as it came, before the components replace it.
pub fn capture() {
    BODY.with(|_| ());
}

/// Changes when the file is written again with other reports.
pub fn workspace_checksum() -> String {
    CHECKSUM.with(String::clone)
}

/// The page's file.
pub fn page() -> String {
    let language = document_element().get_attribute("lang").unwrap_or_default();
    let body = BODY.with(String::clone);
    format!("<!doctype html>\n<html lang=\"{language}\">\n{}\n{body}\n</html>\n", gloo::utils::head().outer_html())
}

/// The packed workspace of a saved page.
pub fn workspace() -> Option<String> {
    document().get_element_by_id("workspace")?.text_content().filter(|packed| !packed.is_empty())
}

pub fn samples() -> Vec<Offered> {
    let Ok(elements) = document().query_selector_all("[data-sample]") else { return Vec::new() };
    (0..elements.length()).filter_map(|index| sample(elements.get(index)?.unchecked_ref())).collect()
}

fn sample(element: &Element) -> Option<Offered> {
    // Each character that `atob` gives stands for one byte.
    let bytes: Vec<u8> = window().atob(&element.text_content()?).ok()?.chars().map(|byte| byte as u8).collect();
    Some(Offered::bytes(&element.get_attribute("data-sample")?, &bytes))
}
