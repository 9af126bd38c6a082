//! Files that were dropped, picked or pasted.

use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, TextDecoder,
};

use super::{Outcome, called_back};

/// A file or a folder that is yet to be read.
#[derive(Clone)]
pub enum Offered {
    File(Named),
    Folder(FileSystemDirectoryEntry),
}

#[derive(Clone)]
pub struct Named {
    /// With the folders above it, where a folder was given.
    pub name: String,
    pub content: Blob,
}

impl Offered {
    pub fn bytes(name: &str, bytes: &[u8]) -> Self {
        Self::File(Named { name: name.into(), content: gloo::file::Blob::new(bytes).into() })
    }

    fn file(file: File) -> Self {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        let name = path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name());
        Self::File(Named { name, content: file.into() })
    }
}

pub fn picked(list: &FileList) -> Vec<Offered> {
    (0..list.length()).filter_map(|index| list.get(index)).map(Offered::file).collect()
}

/// Must run within the event: afterwards the browser empties the transfer.
pub fn transferred(transfer: &DataTransfer) -> Vec<Offered> {
    let items = transfer.items();
    let offer = |item: web_sys::DataTransferItem| match item.webkit_get_as_entry() {
        Ok(Some(entry)) if entry.is_directory() => Some(Offered::Folder(entry.unchecked_into())),
        _ => item.get_as_file().ok()?.map(Offered::file),
    };
    (0..items.length()).filter_map(|index| items.get(index)).filter_map(offer).collect()
}

/// What lies directly in a folder.
pub async fn list(folder: &FileSystemDirectoryEntry) -> Outcome<Vec<Offered>> {
    let reader = folder.create_reader();
    let mut entries = Vec::new();
    loop {
        let batch = called_back(&mut |resolve, reject| {
            let _ = reader.read_entries_with_callback_and_callback(&resolve, &reject);
        });
        let batch: Array = batch.await?.unchecked_into();
        if batch.length() == 0 {
            break;
        }
        entries.extend(batch.iter().map(FileSystemEntry::unchecked_from_js));
    }
    let requested: Vec<_> = entries.iter().map(request_file).collect();
    let mut children = Vec::new();
    for (entry, file) in entries.into_iter().zip(requested) {
        let name = entry.full_path().trim_start_matches('/').into();
        children.push(match file {
            Some(file) => Offered::File(Named { name, content: file.await?.unchecked_into() }),
            None => Offered::Folder(entry.unchecked_into()),
        });
    }
    Ok(children)
}

fn request_file(entry: &FileSystemEntry) -> Option<JsFuture> {
    let file: &FileSystemFileEntry = entry.is_file().then(|| entry.unchecked_ref())?;
    Some(called_back(&mut |resolve, reject| file.file_with_callback_and_callback(&resolve, &reject)))
}

/// Starts to read files as one run of bytes: a request costs the browser more than a small file does.
pub fn read(files: &[Named]) -> impl Future<Output = Outcome<Vec<u8>>> + use<> {
    let parts: Array = files.iter().map(|file| JsValue::from(&file.content)).collect();
    let requested = Blob::new_with_blob_sequence(&parts).map(|joined| JsFuture::from(joined.array_buffer()));
    async { Ok(Uint8Array::new(&requested?.await?).to_vec()) }
}

/// A byte-order mark chooses UTF-16; anything else is UTF-8.
pub fn decode(bytes: &[u8]) -> Outcome<String> {
    let encoding = match bytes {
        [0xFF, 0xFE, ..] => "utf-16le",
        [0xFE, 0xFF, ..] => "utf-16be",
        _ => "utf-8",
    };
    TextDecoder::new_with_label(encoding)?.decode_with_u8_array(bytes)
}
