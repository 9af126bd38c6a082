//! Cuts long work into slices, between which the browser draws and takes input.

use js_sys::Date;
use wasm_bindgen::JsValue;
use web_sys::MessageChannel;

use super::called_back;

const SLICE_MILLISECONDS: f64 = 40.0;

pub struct Slices {
    started: f64,
}

impl Slices {
    pub fn new() -> Self {
        Self { started: Date::now() }
    }

    pub fn is_spent(&self) -> bool {
        Date::now() - self.started >= SLICE_MILLISECONDS
    }

    /// Waits for a message, not a timer: a tab in the background gets one timer a second.
    pub async fn pause(&mut self) {
        if let Ok(channel) = MessageChannel::new() {
            let delivered = called_back(|resolve, _| channel.port1().set_onmessage(Some(&resolve)));
            if channel.port2().post_message(&JsValue::NULL).is_ok() {
                let _ = delivered.await;
            }
            channel.port1().close();
        }
        *self = Self::new();
    }
}
