//! Under `replay`, a trial compilation measures the `constant` arrays of a source and of the files that it includes.
//!
//! The program's own build gets no assertion, so one that is misplaced cannot break it.

use std::ffi::{CString, c_char};
use std::ptr::null;

use super::{ask, includes, listing};
use crate::cl::{self, Handle, Opaque};
use crate::functions::driver;
use crate::limits::compiler;
use crate::limits::constants::{self, Assertions, Names, shows_excess};
use crate::protocol::capture::Unit;
use crate::protocol::settings::Pose;
use crate::session;

/// Takes the arguments of a build, before it runs.
pub unsafe fn are_too_large(program: Handle, options: *const c_char, headers: &[Handle], names: Opaque) -> bool {
    let Some(pose) = session::pose() else { return false };
    let Some(limit) = pose.compiler.largest_constant else { return false };
    let Some(unit) = includes::of_build(program, options, headers, names) else { return false };
    let try_with = |names: &Names| log_of_trial(pose, program, &with_assertions(&unit, limit, names)?);

    let Some(log) = try_with(&Names::default()) else { return false };
    let names = Names::in_log(&log);
    shows_excess(&log) || (!names.is_empty() && try_with(&names).is_some_and(|log| shows_excess(&log)))
}

/// `None` when there is nothing to measure.
fn with_assertions(unit: &Unit, limit: u64, names: &Names) -> Option<Unit> {
    let mut assertions = Assertions { limit, names, count: 0 };
    let mut checked = unit.clone();
    for text in checked.headers.iter_mut().map(|header| &mut header.text).chain([&mut checked.code]) {
        *text = assertions.put_into(text);
    }
    (assertions.count > 0).then_some(checked)
}

unsafe fn log_of_trial(pose: &Pose, program: Handle, unit: &Unit) -> Option<String> {
    let context = ask::value(ask::program(program, cl::PROGRAM_CONTEXT))?;
    let (_, device) = listing::posing(pose).ok()?;
    let options = format!("{} -w", unit.options.join(" "));
    let options = CString::new(compiler::options(&pose.compiler, options.as_bytes(), None)).ok()?;
    let names = unit.headers.iter().map(|header| CString::new(header.name.as_str()).ok());
    let names: Vec<CString> = names.collect::<Option<_>>()?;
    let names: Vec<*const c_char> = names.iter().map(|name| name.as_ptr()).collect();

    let source = [constants::PRELUDE.as_bytes(), &compiler::source(&pose.compiler, &unit.code)].concat();
    let trial = OwnProgram::of(context, &source)?;
    let headers = unit.headers.iter().map(|header| OwnProgram::of(context, &header.text));
    let headers: Vec<OwnProgram> = headers.collect::<Option<_>>()?;
    let handles: Vec<Handle> = headers.iter().map(|header| header.0).collect();
    let count = handles.len() as u32;
    let (handles, names) = if count == 0 { (null(), null()) } else { (handles.as_ptr(), names.as_ptr().cast()) };

    driver::clCompileProgram(trial.0, 1, &device, options.as_ptr(), count, handles, names, null(), null()).err()?;
    ask::text(ask::build(trial.0, device, cl::PROGRAM_BUILD_LOG))
}

struct OwnProgram(Handle);

impl OwnProgram {
    unsafe fn of(context: Handle, source: &[u8]) -> Option<Self> {
        // A length of 0 would mean a text that ends with a NUL.
        let source = [source, b"\n"].concat();
        driver::clCreateProgramWithSource(context, 1, &source.as_ptr().cast(), &source.len()).ok().map(Self)
    }
}

impl Drop for OwnProgram {
    fn drop(&mut self) {
        // SAFETY: the driver has made it, and nobody else has its handle.
        let _ = unsafe { driver::clReleaseProgram(self.0) };
    }
}
