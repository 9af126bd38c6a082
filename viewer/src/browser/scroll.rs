//! How far each scrolling part of the page is scrolled. The browser restores only the window's position.

use std::collections::BTreeMap;

use gloo::utils::document;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::Element;

const SCROLLERS: &str = "main .scroller";

/// By each part's label.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ScrollPositions(BTreeMap<String, Position>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Position {
    left: i32,
    top: i32,
}

impl ScrollPositions {
    pub fn note(&mut self, scrolled: &Element) {
        if let Some(label) = scrolled.get_attribute("aria-label") {
            self.0.insert(label, Position { left: scrolled.scroll_left(), top: scrolled.scroll_top() });
        }
    }

    pub fn restore(&self) {
        let Ok(scrollers) = document().query_selector_all(SCROLLERS) else { return };
        for scroller in (0..scrollers.length()).filter_map(|index| scrollers.get(index)) {
            let scroller: Element = scroller.unchecked_into();
            if let Some(position) = scroller.get_attribute("aria-label").and_then(|label| self.0.get(&label)) {
                scroller.set_scroll_left(position.left);
                scroller.set_scroll_top(position.top);
            }
        }
    }
}
