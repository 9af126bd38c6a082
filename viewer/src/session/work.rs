//! Long work, with its progress on the page.

use shared::workspace::DeviceId;
use wasm_bindgen_futures::spawn_local;

use crate::browser::slices::Slices;
use crate::library::Library;
use crate::scene::Scene;
use crate::state::{Action, Devices, Dispatch, Edit, Progress};

/// Input is taken after every slice, but painting the progress that often would slow the work.
const SLICES_PER_PAINT: usize = 4;

pub struct Work {
    dispatch: Dispatch,
    slices: Slices,
    pauses: usize,
    pub progress: Progress,
}

impl Work {
    pub fn new(dispatch: &Dispatch, doing: &'static str, total: usize) -> Self {
        Self {
            dispatch: dispatch.clone(),
            slices: Slices::new(),
            pauses: 0,
            progress: Progress { doing, done: 0, total },
        }
    }

    pub fn show(&self) {
        self.dispatch.send(Action::Progress(Some(self.progress)));
    }

    /// Counts one item, and lets the browser draw when it is time to.
    pub async fn step(&mut self) {
        self.progress.done += 1;
        if self.slices.is_spent() {
            if self.pauses.is_multiple_of(SLICES_PER_PAINT) {
                self.show();
            }
            self.pauses += 1;
            self.slices.pause().await;
        }
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.dispatch.send(Action::Progress(None));
    }
}

/// Works out in slices what comparing these columns would otherwise work out all at once.
pub async fn prepare_columns(dispatch: &Dispatch, library: &Library, columns: &[DeviceId]) {
    let mut work = Work::new(dispatch, "Comparing", columns.len());
    for device in columns.iter().filter_map(|&id| library.device(id)) {
        device.source.inventory();
        work.step().await;
    }
}

/// Makes an edit that gives these devices columns.
pub fn choose(scene: &Scene, devices: Devices, edit: fn(Devices) -> Edit) {
    let Scene { library, dispatch, .. } = scene.clone();
    spawn_local(async move {
        prepare_columns(&dispatch, &library, &devices).await;
        dispatch.send(edit(devices).into());
    });
}
