//! A worker that seems never to die: when one does, the call is recorded and the next goes on after it.

use std::io;
use std::process::Command;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use shared::report::{Failure, Incident};

use super::launcher::Launcher;
use super::process::Process;
use super::protocol::{Function, Message, Target, Task};

/// A driver is left alone when its patience runs out. A crash costs 1, and each answer earns 1 back.
const PATIENCE: u32 = 12;
const TIMEOUT_COST: u32 = 4;

/// A task's failure, with the function that the worker was in.
#[derive(Clone, Debug)]
pub struct Fault {
    pub function: Function,
    pub failure: Failure,
}

/// What a session has seen besides answers.
#[derive(Default)]
pub struct Journal {
    pub incidents: Vec<Incident>,
    pub warnings: Vec<String>,
    pub printed: Vec<String>,
}

pub struct Session<'a> {
    launcher: &'a Launcher,
    adjust: fn(&mut Command),
    worker: Option<Process>,
    /// The tasks that load and list, with the answers that a new worker must give too.
    setup: Vec<(Task, Box<RawValue>)>,
    function: Function,
    patience: u32,
    /// No new worker could reach the point where the last one was.
    is_lost: bool,
    /// Who is being called, for the progress line.
    pub callee: String,
    pub journal: Journal,
}

impl<'a> Session<'a> {
    pub fn start(launcher: &'a Launcher, callee: &str) -> io::Result<Self> {
        Self::start_with(launcher, callee, |_| {})
    }

    /// `adjust` changes each worker's environment.
    pub fn start_with(launcher: &'a Launcher, callee: &str, adjust: fn(&mut Command)) -> io::Result<Self> {
        let mut session = Self {
            launcher,
            adjust,
            worker: None,
            setup: Vec::new(),
            function: Function::Load,
            patience: PATIENCE,
            is_lost: false,
            callee: callee.into(),
            journal: Journal::default(),
        };
        session.spawn()?;
        Ok(session)
    }

    fn spawn(&mut self) -> io::Result<()> {
        let mut command = self.launcher.command();
        (self.adjust)(&mut command);
        (self.worker, self.function) = (Some(Process::spawn(command)?), Function::Load);
        Ok(())
    }

    /// Performs a task that every later worker must repeat before it can take over.
    pub fn prepare<T: DeserializeOwned>(&mut self, task: Task) -> Result<T, Fault> {
        let answer: Box<RawValue> = self.ask(task.clone())?;
        let parsed = self.parse(&answer);
        self.setup.push((task, answer));
        parsed
    }

    pub fn ask<T: DeserializeOwned>(&mut self, task: Task) -> Result<T, Fault> {
        let untried = || Failure::Other("not tried after the driver's earlier faults".into());
        self.ask_all(&[task]).pop().unwrap_or_else(|| Err(Fault { function: Function::Load, failure: untried() }))
    }

    /// Answers in order. There are fewer answers than tasks if the session [gave up](Self::has_given_up).
    pub fn ask_all<T: DeserializeOwned>(&mut self, tasks: &[Task]) -> Vec<Result<T, Fault>> {
        let mut answers = Vec::new();
        while answers.len() < tasks.len() && self.patience > 0 && self.revive() {
            let rest = &tasks[answers.len()..];
            self.send(rest);
            for task in rest {
                let answer = self.receive(task).inspect_err(|failure| self.record(task, failure));
                let answer = answer.map_err(|failure| Fault { function: self.function, failure });
                answers.push(answer.and_then(|answer| self.parse(&answer)));
                if self.worker.is_none() {
                    break;
                }
                self.patience = PATIENCE.min(self.patience + 1);
            }
        }
        answers
    }

    pub fn has_given_up(&self) -> bool {
        self.patience == 0 || self.is_lost
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    /// For the next driver, which is not to blame for the last.
    pub fn renew_patience(&mut self) {
        self.patience = PATIENCE;
    }

    /// For the same driver's next device, which may be sound.
    pub fn grant_one_try(&mut self) {
        self.patience = self.patience.max(1);
    }

    /// Ends the worker as a program ends, and records a crash or a hang on the way out.
    pub fn check_exit(&mut self) {
        if self.worker.is_some() {
            self.send(&[Task::Exit]);
            match self.receive(&Task::Exit) {
                Ok(_) | Err(Failure::Exit(0)) => {}
                Err(failure) => self.record(&Task::Exit, &failure),
            }
        }
    }

    /// The quickest way to end the worker, for when nobody asked how the drivers behave at exit.
    pub fn dismiss(&mut self) {
        self.journal.printed.extend(self.worker.take().into_iter().flat_map(Process::dismiss));
    }

    pub fn close(mut self) -> Journal {
        self.stop();
        self.journal
    }

    /// Says whether the worker could not be killed.
    fn stop(&mut self) -> bool {
        let Some(remains) = self.worker.take().map(Process::stop) else { return false };
        self.journal.printed.extend(remains.printed);
        remains.unkillable
    }

    /// Makes sure of a worker that has loaded and listed what the last one had.
    fn revive(&mut self) -> bool {
        if self.worker.is_none() && !self.is_lost {
            let (started, setup) = (self.spawn().is_ok(), self.setup.clone());
            let repeats = |(task, expected): &(Task, Box<RawValue>)| {
                self.send(std::slice::from_ref(task));
                self.receive(task).is_ok_and(|answer| answer.get() == expected.get())
            };
            self.is_lost = !(started && setup.iter().all(repeats));
            if self.is_lost {
                self.stop();
            }
        }
        !self.is_lost
    }

    fn send(&mut self, tasks: &[Task]) {
        if let Some(worker) = &mut self.worker {
            worker.send(tasks);
        }
    }

    fn receive(&mut self, task: &Task) -> Result<Box<RawValue>, Failure> {
        let Launcher { timeout, progress, .. } = self.launcher;
        let worker = self.worker.as_mut().ok_or_else(Failure::default)?;
        let answer = loop {
            let waiting = |waited| progress.waiting(&self.callee, &call(self.function, task), waited);
            match worker.receive(*timeout, waiting) {
                Ok(Message::Calling(function)) => self.function = function,
                Ok(Message::Done(answer)) => break Ok(answer),
                Ok(Message::Failed(failure)) | Err(failure) => break Err(failure),
            }
        };
        progress.done(&self.callee);
        answer
    }

    fn record(&mut self, task: &Task, failure: &Failure) {
        if !failure.is_fatal() {
            return;
        }
        let is_hang = *failure == Failure::Timeout;
        self.patience = self.patience.saturating_sub(if is_hang { TIMEOUT_COST } else { 1 });
        let waiting_in = self.worker.as_ref().filter(|_| is_hang).and_then(Process::waiting_in);
        let unkillable = self.stop();
        let device = match task {
            Task::Query(Target::Device(position), _) | Task::Exercise(position, _) => Some(position.device),
            _ => None,
        };
        let (call, failure) = (call(self.function, task), failure.clone());
        self.journal.incidents.push(Incident {
            call: call.into(),
            failure,
            device,
            waiting_in,
            unkillable,
            ..Incident::default()
        });
    }

    fn parse<T: DeserializeOwned>(&self, answer: &RawValue) -> Result<T, Fault> {
        let garbled = |error| Fault { function: self.function, failure: Failure::BadReply(format!("{error}")) };
        serde_json::from_str(answer.get()).map_err(garbled)
    }
}

/// A call as the dump names it.
fn call(function: Function, task: &Task) -> String {
    match (function, task) {
        (Function::clGetPlatformInfo | Function::clGetDeviceInfo, Task::Query(_, key)) => format!("{function}({key})"),
        _ => function.to_string(),
    }
}
