//! `--capture`: saves launches with their code, arguments and memory.
//!
//! The layer never waits for a kernel here. It queues reads before and after a launch, into a file that is mapped
//! into memory. So it cannot deadlock a program, and what was read survives a crash.

pub mod arguments;
mod chain;
pub mod events;
mod folder;
pub mod launch;
pub mod queuing;
pub mod recipes;
mod views;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::cl::Handle;
use crate::functions::Function;
use crate::objects::{self, Table};
use crate::protocol::capture::Recipe;
use crate::session::wishes;

/// What the layer remembers only while it captures.
#[derive(Default)]
pub struct Held {
    /// The objects that no other table lists. A handle that a driver uses again replaces its entry.
    kinds: BTreeMap<Handle, Kind>,
    /// The size of each allocation of shared virtual memory, by its address.
    shared: BTreeMap<Handle, u64>,
    /// By the fingerprint of each binary that the program has asked for.
    binaries: BTreeMap<u64, Arc<Recipe>>,
    /// The keys of the kernels of which no more launches are wanted.
    settled: BTreeSet<u64>,
    /// Each event that the program was given for a launch, with that launch's own.
    given_events: Table<Handle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Sampler,
    /// A buffer or an image that another interface has made.
    Borrowed,
    Pipe,
}

/// Hears of every object that is made. An argument that holds such a handle is then not taken for a number.
#[inline]
pub fn note_object(function: Function, object: Handle) {
    let kind = match function {
        Function::clCreateSampler | Function::clCreateSamplerWithProperties => Kind::Sampler,
        Function::clCreatePipe => Kind::Pipe,
        Function::clCreateFromGLBuffer
        | Function::clCreateFromGLTexture
        | Function::clCreateFromGLTexture2D
        | Function::clCreateFromGLTexture3D
        | Function::clCreateFromGLRenderbuffer
        | Function::clCreateFromEGLImageKHR => Kind::Borrowed,
        _ => return,
    };
    if wishes().is_some() && !objects::is_locked_by_this_thread() {
        objects::lock().capture.kinds.insert(object, kind);
    }
}

pub fn note_shared(address: Handle, size: u64) {
    if wishes().is_some() {
        objects::lock().capture.shared.insert(address, size);
    }
}

impl Held {
    pub fn forget_shared(&mut self, address: Handle) {
        self.shared.remove(&address);
    }
}
