//! The one place where the page makes a request.

use gloo::utils::window;
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCredentials, RequestInit, RequestRedirect, Response,
    ResponseType, Url,
};

/// An address that the page's policy lets it contact.
#[derive(Clone, PartialEq)]
pub struct Address {
    pub host: String,
    pub whole: String,
    pub file_name: String,
}

pub enum Refusal {
    /// The browser does not say whether the host refused this origin or could not be reached.
    Blocked,
    Redirected,
    Status(u16),
    TooLarge,
}

impl From<JsValue> for Refusal {
    fn from(_: JsValue) -> Self {
        Self::Blocked
    }
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::new(text).ok()?;
        let is_local = url.protocol() == "http:" && matches!(url.hostname().as_str(), "localhost" | "127.0.0.1");
        let path = url.pathname();
        let file_name =
            path.rsplit('/').find(|part| !matches!(*part, "" | "raw")).map_or_else(|| url.host(), Into::into);
        (is_local || url.protocol() == "https:").then(|| Self { host: url.host(), whole: url.href(), file_name })
    }

    /// Sends no cookie and follows no redirect, so that only the named host is contacted.
    pub async fn fetch(&self, limit: usize) -> Result<Vec<u8>, Refusal> {
        let options = RequestInit::new();
        options.set_credentials(RequestCredentials::Omit);
        options.set_redirect(RequestRedirect::Manual);
        let response: Response =
            JsFuture::from(window().fetch_with_str_and_init(&self.whole, &options)).await?.unchecked_into();
        if response.type_() == ResponseType::Opaqueredirect {
            return Err(Refusal::Redirected);
        }
        let body = response.body().filter(|_| response.ok()).ok_or(Refusal::Status(response.status()))?;
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let mut bytes = Vec::new();
        while bytes.len() <= limit {
            let chunk: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
            if chunk.get_done() == Some(true) {
                return Ok(bytes);
            }
            bytes.extend(chunk.get_value().unchecked_into::<Uint8Array>().to_vec());
        }
        let _ = reader.cancel();
        Err(Refusal::TooLarge)
    }
}
