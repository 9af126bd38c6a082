//! Carries out the configured faults.

use std::fs::{self, File};
use std::io::{self, Write};
use std::time::Duration;
use std::{process, ptr, thread};

use opencl_sys::{CL_BUILD_PROGRAM_FAILURE, cl_int};

use crate::driver::{CONFIG, Device};
use crate::{Call, Effect, Fault, LoggedCall, Stream};

/// Begins a call. Returns its effects, for those that alter an answer.
pub fn enter(call: Call, device: Option<&Device>) -> Result<Vec<&'static Effect>, cl_int> {
    log(process::id(), &call);
    let effects: Vec<_> = effects(call.clone(), device).collect();
    for effect in &effects {
        perform(&call, effect)?;
    }
    Ok(effects)
}

pub fn effects(call: Call, device: Option<&Device>) -> impl Iterator<Item = &'static Effect> + use<> {
    let index = device.map(|device| device.index);
    let applies = move |fault: &&Fault| {
        (fault.call == call || fault.call == call.function())
            && fault.device.is_none_or(|chosen| index == Some(chosen))
            && fault.beside.as_deref().is_none_or(is_loaded)
    };
    CONFIG.iter().flat_map(|config| &config.faults).filter(applies).map(|fault| &fault.effect)
}

fn perform(call: &Call, effect: &Effect) -> Result<(), cl_int> {
    match effect {
        Effect::Crash => crash(),
        Effect::CrashOnce(mark) if File::create_new(mark).is_ok() => crash(),
        Effect::Abort => process::abort(),
        Effect::Hang => loop {
            thread::sleep(Duration::MAX);
        },
        Effect::Delay(time) => thread::sleep(*time),
        Effect::Fork(time) => log(fork_sleeper(*time), call),
        // SAFETY: meant to be careless.
        Effect::ForkAndReturn => assert!(unsafe { libc::fork() } >= 0),
        Effect::Close { descriptors, reopen } => close(descriptors.clone(), *reopen),
        Effect::ReadInput => drop(io::stdin().read_line(&mut String::new())),
        Effect::Exit(status) => process::exit(*status),
        Effect::Error(code) => return Err(*code),
        Effect::BuildFailure(_) => return Err(CL_BUILD_PROGRAM_FAILURE),
        Effect::Print { stream, bytes, times } => {
            for _ in 0..*times {
                // Like a real driver, it does not mind a closed stream.
                let _ = print(*stream, bytes);
            }
        }
        Effect::CrashOnce(_)
        | Effect::Reply(_)
        | Effect::Size(_)
        | Effect::ShortWrite(_)
        | Effect::Overrun(_)
        | Effect::FetchError(_)
        | Effect::CrashWithoutBuffer
        | Effect::WrongResult => {}
    }
    Ok(())
}

pub fn crash() {
    // SAFETY: meant to trap. `raise` would not do: Rust's handler for stack overflows swallows it.
    unsafe { ptr::dangling_mut::<u8>().write_volatile(0) }
}

fn close(descriptors: std::ops::Range<i32>, reopen: bool) {
    for descriptor in descriptors {
        // SAFETY: meant to be careless. `open` takes the lowest free number, which has just been closed.
        unsafe {
            if libc::close(descriptor) == 0 && reopen {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
}

fn fork_sleeper(time: Duration) -> u32 {
    // SAFETY: the child only sleeps and exits, which needs no lock that another thread might hold.
    unsafe {
        match libc::fork() {
            0 => {
                thread::sleep(time);
                libc::_exit(0)
            }
            child => child.try_into().expect("cannot fork"),
        }
    }
}

fn print(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Stream::Stderr => io::stderr().write_all(bytes),
        Stream::BufferedStdout => {
            // SAFETY: the precision keeps `printf` within the bytes.
            unsafe { libc::printf(c"%.*s".as_ptr(), bytes.len() as libc::c_int, bytes.as_ptr()) };
            Ok(())
        }
    }
}

fn is_loaded(library: &str) -> bool {
    fs::read_to_string("/proc/self/maps").is_ok_and(|maps| maps.contains(library))
}

fn log(process: u32, call: &Call) {
    let Some(path) = CONFIG.as_ref().ok().and_then(|config| config.log.as_ref()) else { return };
    // One write for the line keeps processes from mixing theirs.
    let line = shared::report::json::compact(&LoggedCall { process, call: call.clone() }) + "\n";
    let written =
        File::options().create(true).append(true).open(path).and_then(|mut log| log.write_all(line.as_bytes()));
    if let Err(error) = written {
        eprintln!("fake driver: {}: {error}", path.display());
    }
}
