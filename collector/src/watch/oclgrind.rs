//! Oclgrind tells of a bad access only in its log. This passes the log on to standard error, and notes what it found.
//!
//! The log is a pipe, since each context would empty a file anew.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

pub const VARIABLE: &str = "OCLGRIND_LOG";
/// clreport writes it itself, as the program's children may keep the pipe open.
const LAST_LINE: &[u8] = b"\0";
/// It follows the line that says what a kernel did.
const KERNEL_LABEL: &str = "\tKernel:";

pub struct Log {
    pipe: File,
    reader: JoinHandle<Option<String>>,
}

impl Log {
    pub fn create(path: &Path) -> io::Result<Self> {
        make_pipe(path)?;
        let pipe = File::options().read(true).write(true).open(path)?;
        let lines = BufReader::new(pipe.try_clone()?);
        Ok(Self { pipe, reader: thread::Builder::new().spawn(|| pass_on(lines))? })
    }

    /// Such as `Invalid write of size 4 at global memory address 0x100, in kernel blur`.
    pub fn first_fault(mut self) -> Option<String> {
        self.pipe.write_all(&[b"\n", LAST_LINE, b"\n"].concat()).ok()?;
        self.reader.join().ok()?
    }
}

fn pass_on(log: impl BufRead) -> Option<String> {
    let (mut fault, mut previous) = (None, String::new());
    for line in log.split(b'\n').map_while(Result::ok).take_while(|line| line != LAST_LINE) {
        let line = String::from_utf8_lossy(&line).into_owned();
        if !line.is_empty() {
            let _ = writeln!(io::stderr(), "{line}");
        }
        if let Some(kernel) = line.strip_prefix(KERNEL_LABEL) {
            fault.get_or_insert_with(|| format!("{previous}, in kernel {}", kernel.trim()));
        }
        previous = line;
    }
    fault
}

#[cfg(unix)]
fn make_pipe(path: &Path) -> io::Result<()> {
    Ok(nix::unistd::mkfifo(path, nix::sys::stat::Mode::S_IRWXU)?)
}

#[cfg(not(unix))]
fn make_pipe(_path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
