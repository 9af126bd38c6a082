//! Lets the page's tabs tell each other that the storage has changed.

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::JsValue;
use web_sys::BroadcastChannel;

const CHANNEL: &str = "clreport";

pub struct OtherTabs {
    /// A browser that denies the page its storage may deny it the channel too.
    channel: Option<BroadcastChannel>,
    _listeners: Vec<EventListener>,
}

impl OtherTabs {
    /// Calls back also when this tab gets the focus, since it hears nothing while the browser has suspended it.
    pub fn listen(on_change: impl Fn() + Clone + 'static) -> Self {
        let channel = BroadcastChannel::new(CHANNEL).ok();
        let on_event = move |_: &_| on_change();
        let mut listeners = vec![EventListener::new(&window(), "focus", on_event.clone())];
        if let Some(channel) = &channel {
            listeners.push(EventListener::new(channel, "message", on_event));
        }
        Self { channel, _listeners: listeners }
    }

    pub fn notify(&self) {
        if let Some(channel) = &self.channel {
            // A tab that misses this catches up when it gets the focus.
            let _ = channel.post_message(&JsValue::NULL);
        }
    }
}
