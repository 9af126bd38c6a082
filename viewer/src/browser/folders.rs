//! Folders that were dropped.
//!
//! Every browser lists them through entries, but Chromium refuses that to a page from `file://` and offers handles.

use gloo::utils::window;
use js_sys::{Array, AsyncIterator, IteratorNext, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransferItem, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::files::{Named, Offered};
use super::{Outcome, called_back};

// web-sys counts these as unstable.
#[wasm_bindgen]
extern "C" {
    type Item;
    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &Item) -> Result<Promise, JsValue>;

    type Handle;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Handle) -> String;
    #[wasm_bindgen(method, catch)]
    fn values(this: &Handle) -> Result<AsyncIterator, JsValue>;
    #[wasm_bindgen(method, js_name = getFile)]
    fn file(this: &Handle) -> Promise;
}

pub struct Folder {
    pub path: String,
    access: Access,
}

enum Access {
    Entry(FileSystemDirectoryEntry),
    Handle(Promise),
}

enum Child {
    File(JsFuture),
    Folder(Access),
}

impl Folder {
    /// `None` for anything but a folder.
    pub fn of(item: &DataTransferItem) -> Option<Self> {
        let entry = item.webkit_get_as_entry().ok()?.filter(FileSystemEntry::is_directory)?;
        let is_offline = window().location().protocol().is_ok_and(|protocol| protocol == "file:");
        let path = entry.name();
        if is_offline && let Ok(handle) = item.unchecked_ref::<Item>().handle() {
            return Some(Self { path, access: Access::Handle(handle) });
        }
        Some(Self { path, access: Access::Entry(entry.unchecked_into()) })
    }

    /// What lies directly in it.
    pub async fn list(&self) -> Outcome<Vec<Offered>> {
        let children = match &self.access {
            Access::Entry(entry) => by_entry(entry).await?,
            Access::Handle(handle) => by_handle(handle.clone()).await?,
        };
        let mut offered = Vec::new();
        for (name, child) in children {
            let path = format!("{}/{name}", self.path);
            offered.push(match child {
                Child::File(file) => Offered::File(Named { name: path, content: file.await?.unchecked_into() }),
                Child::Folder(access) => Offered::Folder(Self { path, access }),
            });
        }
        Ok(offered)
    }
}

async fn by_entry(folder: &FileSystemDirectoryEntry) -> Outcome<Vec<(String, Child)>> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    loop {
        let batch = called_back(|resolve, reject| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject) {
                let _ = reject.call1(&JsValue::NULL, &error);
            }
        });
        let batch: Array = batch.await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(children);
        }
        for entry in batch.iter().map(FileSystemEntry::unchecked_from_js) {
            let file: &FileSystemFileEntry = entry.unchecked_ref();
            let child = if entry.is_file() {
                Child::File(called_back(|resolve, reject| file.file_with_callback_and_callback(&resolve, &reject)))
            } else {
                Child::Folder(Access::Entry(entry.clone().unchecked_into()))
            };
            children.push((entry.name(), child));
        }
    }
}

async fn by_handle(folder: Promise) -> Outcome<Vec<(String, Child)>> {
    let handles = JsFuture::from(folder).await?.unchecked_into::<Handle>().values()?;
    let mut children = Vec::new();
    loop {
        let next: IteratorNext = JsFuture::from(handles.next()?).await?.unchecked_into();
        if next.done() {
            return Ok(children);
        }
        let handle: Handle = next.value().unchecked_into();
        let child = match handle.kind().as_str() {
            "file" => Child::File(handle.file().into()),
            _ => Child::Folder(Access::Handle(Promise::resolve(&next.value()))),
        };
        children.push((handle.name(), child));
    }
}
