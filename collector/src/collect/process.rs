//! One worker process, as the supervisor sees it.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use shared::report::Failure;

use super::printed::Capture;
use super::protocol::{Message, Task};
use super::system::{self, Family};

/// Waiting is counted in these steps and not by the clock, so that a suspended run does not time out.
const TICK: Duration = Duration::from_millis(50);
/// The step while a worker is ending, which takes a few milliseconds.
const SHORT_TICK: Duration = Duration::from_micros(500);
/// A killed process that lasts this long is stuck in the kernel.
const KILL_LIMIT: Duration = Duration::from_secs(5);
/// How long a pipe may outlast the family, held by a daemon that left it.
const PIPE_LIMIT: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    family: Family,
    /// The worker ends itself when this closes, however the supervisor dies.
    tasks: ChildStdin,
    messages: Receiver<Message>,
    output: Capture,
}

/// What remains of a worker.
pub struct Remains {
    pub printed: Vec<String>,
    pub unkillable: bool,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let ((output, output_end), (replies, replies_end)) = (io::pipe()?, io::pipe()?);
        let (mut child, family) = Family::spawn(command.stdin(Stdio::piped()).stdout(replies_end).stderr(output_end))?;
        let tasks = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, messages) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let lines = BufReader::new(replies).split(b'\n').map_while(Result::ok);
            lines.filter_map(|line| serde_json::from_slice(&line).ok()).try_for_each(|message| sender.send(message))
        })?;
        Ok(Self { child, family, tasks, messages, output: Capture::start(output)? })
    }

    pub fn send(&mut self, tasks: &[Task]) {
        // A worker that cannot be written to is dead, which `receive` reports.
        let _ = self.tasks.write_all((shared::json::compact(&tasks) + "\n").as_bytes());
    }

    /// The next message, or how the worker ended or that it stalled. `waiting` hears how long it has been.
    pub fn receive(&mut self, limit: Duration, mut waiting: impl FnMut(Duration)) -> Result<Message, Failure> {
        let mut waited = Duration::ZERO;
        while waited < limit {
            match self.messages.recv_timeout(TICK) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => waited += TICK,
                Err(RecvTimeoutError::Disconnected) => waited += pause(),
            }
            // A driver's child may hold the pipe open, so its closing cannot be the sign of death.
            if let Ok(Some(status)) = self.child.try_wait() {
                self.family.kill();
                return self.messages.recv_timeout(PIPE_LIMIT).map_err(|_| system::ending(status));
            }
            if waited >= TICK {
                waiting(waited);
            }
        }
        Err(Failure::Timeout)
    }

    pub fn waiting_in(&self) -> Option<String> {
        self.family.waiting_in()
    }

    /// Kills the worker and all that its drivers started, and waits until it is gone.
    pub fn stop(mut self) -> Remains {
        self.family.kill();
        let mut waited = Duration::ZERO;
        while waited < KILL_LIMIT && matches!(self.child.try_wait(), Ok(None)) {
            waited += pause();
        }
        Remains { printed: self.output.lines(PIPE_LIMIT), unkillable: waited >= KILL_LIMIT }
    }

    /// Lets the drivers' exit handlers finish their caches, then kills the worker without waiting: the kernel
    /// takes longer to free the drivers' memory than all the queries took. Returns what was printed.
    pub fn dismiss(mut self) -> Vec<String> {
        self.send(&[Task::Leave]);
        self.output.lines(PIPE_LIMIT)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.kill();
    }
}

fn pause() -> Duration {
    thread::sleep(SHORT_TICK);
    SHORT_TICK
}
