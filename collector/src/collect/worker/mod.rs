//! The worker process: the only code that loads or calls a driver. It does as it is told and decides nothing.

mod api;
mod binary;
mod buffers;
mod channel;
mod kernel;
mod libraries;
mod null;
mod platforms;

use std::io;

use anyhow::Context;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use shared::report::{Failure, Position};

pub use api::Function;
pub use kernel::expected_output;

use super::protocol::{Exercise, Message, Task};
use super::system;
use kernel::Workbench;
use libraries::{DriverLibrary, LoaderLibrary};
use platforms::Platforms;

/// Serves tasks until the supervisor ends this process or goes away.
pub fn serve() -> anyhow::Result<()> {
    system::become_worker();
    let tasks = channel::open().context("a worker cannot reach its supervisor")?;
    let mut worker = Worker::default();
    for task in tasks {
        channel::send(&worker.perform(task).map_or_else(Message::Failed, Message::Done));
    }
    Err(io::Error::from(io::ErrorKind::BrokenPipe).into())
}

#[derive(Default)]
struct Worker {
    loader: Option<LoaderLibrary>,
    driver: Option<DriverLibrary>,
    platforms: Platforms,
    workbench: Option<(Position, Workbench)>,
}

type Answer = Result<Box<RawValue>, Failure>;

fn answer(value: impl Serialize) -> Answer {
    to_raw_value(&value).map_err(|error| Failure::Other(error.to_string()))
}

impl Worker {
    fn perform(&mut self, task: Task) -> Answer {
        match task {
            Task::OpenLoader(candidates) => answer(self.loader.insert(LoaderLibrary::open(&candidates)?).describe()),
            Task::IdentifyLoader => answer(self.loader()?.identity()),
            Task::ListPlatforms => answer(self.platforms.list_through(self.loader()?.api())?),
            Task::FindDriver(name) => answer(DriverLibrary::find_loaded(&name).map(|it| self.platforms.owned_by(&it))),
            Task::OpenDriver(name) => answer(self.driver.insert(DriverLibrary::open(&name)?).path()),
            Task::ListDriverPlatforms => {
                answer(self.platforms.list_directly(self.driver.as_ref().ok_or(Failure::MissingFunction)?)?)
            }
            Task::ListDevices(platform) => answer(self.platforms.get(platform)?.devices()?.len()),
            Task::ListOfflineDevices(platform) => answer(self.platforms.get(platform)?.offline_devices()?.len()),
            Task::Query(target, key) => answer(self.platforms.query(target, key)?),
            Task::Exercise(position, exercise) => self.exercise(position, exercise),
            Task::Null(call) => answer(null::attempt(self.loader()?.api(), &mut self.platforms, call)?),
            Task::Exit => {
                channel::announce(Function::Exit);
                std::process::exit(0)
            }
            Task::Leave => {
                channel::close_output_at_exit();
                std::process::exit(0)
            }
        }
    }

    fn loader(&self) -> Result<&LoaderLibrary, Failure> {
        self.loader.as_ref().ok_or(Failure::MissingFunction)
    }

    fn exercise(&mut self, position: Position, exercise: Exercise) -> Answer {
        match exercise {
            Exercise::CreateContext => answer(self.workbench(position).map(drop)?),
            Exercise::ImageFormats(query) => answer(self.workbench(position)?.image_formats(query)?),
            Exercise::Build => answer(self.workbench(position)?.kernel().map(drop)?),
            Exercise::BuildLog => answer(self.workbench(position)?.build_log()?),
            Exercise::WorkGroupMultiple => answer(self.workbench(position)?.work_group_multiple()?),
            Exercise::Run => answer(self.workbench(position)?.run()?),
            Exercise::BinaryFormat => answer(binary::format(&self.workbench(position)?.binary()?)),
            Exercise::Release => answer(self.workbench.take().map(|(_, workbench)| workbench.release())),
        }
    }

    fn workbench(&mut self, position: Position) -> Result<&mut Workbench, Failure> {
        let workbench = match self.workbench.take() {
            Some((current, workbench)) if current == position => workbench,
            _ => {
                let platform = self.platforms.get(position.platform)?;
                Workbench::new(platform.api, platform.handle, platform.device(position.device)?)?
            }
        };
        Ok(&mut self.workbench.insert((position, workbench)).1)
    }
}
