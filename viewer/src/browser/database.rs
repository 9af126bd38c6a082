//! Texts in IndexedDB, each under a shelf and a slot on it.

use std::ops::Range;

use gloo::events::EventListener;
use gloo::utils::window;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode};

use super::{Outcome, called_back};

const NAME: &str = "clreport";
const RECORDS: &str = "records";

/// Keys are JavaScript's numbers, which count exactly up to here.
pub const SLOTS: u64 = 1 << 53;

#[derive(Clone)]
pub struct Database(IdbDatabase);

/// Changes that are made together or not at all.
pub struct Changes(IdbObjectStore);

impl Database {
    pub async fn open() -> Outcome<Self> {
        let request = window().indexed_db()?.ok_or(JsValue::UNDEFINED)?.open_with_u32(NAME, 1)?;
        let opening = request.clone();
        let _creation = EventListener::new(&request, "upgradeneeded", move |_| {
            let _ = opening.result().and_then(|new| new.unchecked_into::<IdbDatabase>().create_object_store(RECORDS));
        });
        Ok(Self(result(&request).await?.unchecked_into()))
    }

    /// The slots of a shelf that hold a text, in order.
    pub async fn slots(&self, shelf: u64) -> Outcome<Vec<u64>> {
        let request = self.records(IdbTransactionMode::Readonly)?.get_all_keys_with_key(&range(shelf, 0..SLOTS)?)?;
        let keys: Array = result(&request).await?.unchecked_into();
        Ok(keys.iter().filter_map(|key| Some(key.unchecked_into::<Array>().get(1).as_f64()? as u64)).collect())
    }

    /// Each slot with its text, less any that another tab has just emptied.
    pub async fn read(&self, shelf: u64, slots: &[u64]) -> Outcome<Vec<(u64, String)>> {
        let records = self.records(IdbTransactionMode::Readonly)?;
        let requests = slots.iter().map(|&slot| records.get(&key(shelf, slot))).collect::<Outcome<Vec<_>>>()?;
        // A transaction answers in order.
        if let Some(last) = requests.last() {
            result(last).await?;
        }
        let text = |(slot, request): (&u64, &IdbRequest)| Some((*slot, request.result().ok()?.as_string()?));
        Ok(slots.iter().zip(&requests).filter_map(text).collect())
    }

    pub fn change(&self) -> Outcome<Changes> {
        self.records(IdbTransactionMode::Readwrite).map(Changes)
    }

    fn records(&self, mode: IdbTransactionMode) -> Outcome<IdbObjectStore> {
        self.0.transaction_with_str_and_mode(RECORDS, mode)?.object_store(RECORDS)
    }
}

impl Changes {
    pub fn put(&self, shelf: u64, slot: u64, text: &str) -> Outcome<()> {
        self.0.put_with_key(&text.into(), &key(shelf, slot)).map(drop)
    }

    pub fn delete(&self, shelf: u64, slot: u64) -> Outcome<()> {
        self.0.delete(&key(shelf, slot)).map(drop)
    }

    pub fn delete_shelves(&self, shelves: Range<u64>) -> Outcome<()> {
        let bounds = IdbKeyRange::bound(&key(shelves.start, 0), &key(shelves.end - 1, SLOTS))?;
        self.0.delete(&bounds).map(drop)
    }

    pub async fn committed(self) -> Outcome<()> {
        let transaction = self.0.transaction();
        let ended = called_back(&mut |resolve, reject| {
            transaction.set_oncomplete(Some(&resolve));
            transaction.set_onabort(Some(&reject));
        });
        ended.await.map(drop).map_err(|_| transaction.error().into())
    }
}

fn key(shelf: u64, slot: u64) -> JsValue {
    Array::of2(&(shelf as f64).into(), &(slot as f64).into()).into()
}

fn range(shelf: u64, slots: Range<u64>) -> Outcome<JsValue> {
    IdbKeyRange::bound(&key(shelf, slots.start), &key(shelf, slots.end - 1)).map(Into::into)
}

async fn result(request: &IdbRequest) -> Outcome<JsValue> {
    let answered = called_back(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    match answered.await {
        Ok(_) => request.result(),
        Err(_) => Err(request.error()?.into()),
    }
}
