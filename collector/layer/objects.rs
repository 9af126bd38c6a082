//! What the layer remembers about the objects that this process holds. Each is forgotten with its last release.
//!
//! The layer asks a driver only about objects that are listed here, so a program's stale handle cannot crash it.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{Ordering, compiler_fence};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use crate::calls::capture::Held;
use crate::calls::capture::arguments::Wanted;
use crate::calls::checks::Check;
use crate::calls::progress::Progress;
use crate::cl::Handle;
use crate::protocol::capture::Recipe;
use crate::protocol::events::{Attempt, EventId, Origin};
use crate::protocol::settings::PosedKernel;
use crate::recovery::FailedAttempts;

#[derive(Default)]
pub struct Objects {
    /// Under `replay`, the only platform and device that the program sees.
    pub posing: Option<(Handle, Handle)>,
    pub platforms: BTreeMap<Handle, EventId>,
    /// Without sub-devices, which come and go.
    pub devices: BTreeMap<Handle, EventId>,
    /// With the event of its first device.
    pub contexts: Table<Option<EventId>>,
    pub queues: Table<Queue>,
    pub memory: Table<Memory>,
    pub programs: Table<ProgramState>,
    pub kernels: Table<Kernel>,
    /// The bytes that all of `memory` holds.
    pub allocated: u64,
    pub failed_attempts: FailedAttempts,
    /// Of each of `queues`.
    pub progress: BTreeMap<Handle, Progress>,
    pub checks: Vec<Check>,
    /// Those whose failure is recorded, so that it counts once however often it is read.
    pub failed_events: BTreeSet<Handle>,
    /// The user events that have no status yet. Commands may be waiting for them.
    pub unset_user_events: u64,
    /// The layer's own such events, with which `--sync` holds queues.
    pub closed_gates: Vec<Handle>,
    /// The events of the layer's own commands, while a user event can still make them fail.
    pub gate_commands: Vec<Handle>,
    pub capture: Held,
}

#[derive(Clone, Copy)]
pub struct Queue {
    pub device: Handle,
    pub device_event: Option<EventId>,
}

#[derive(Clone, Copy)]
pub struct Memory {
    pub size: u64,
    /// The object that it is a view of, and keeps alive. It then takes no memory of its own.
    pub parent: Option<Handle>,
}

#[derive(Clone)]
pub struct ProgramState {
    pub origin: Origin,
    /// As the program gave them for its last build.
    pub options: String,
    /// That build's outcome is not yet recorded.
    pub is_building: bool,
    /// The event of that build on each device where it succeeded.
    pub builds: Vec<(Handle, EventId)>,
    /// The source as the program gave it, under `replay` and with `--capture`. The driver may have a longer one.
    pub given_source: Option<Arc<[u8]>>,
    /// With `--capture`, how to build it again.
    pub recipe: Option<Arc<Recipe>>,
}

#[derive(Clone)]
pub struct Kernel {
    pub identity: Arc<KernelIdentity>,
    /// Those beyond its end are not set.
    pub arguments: Vec<Argument>,
    /// Present while `--capture` wants a launch of it.
    pub wanted: Option<Wanted>,
    pub launches: u64,
    /// As `queues::now` counts, in ticks of a few milliseconds.
    pub last_launch_time: u64,
}

/// What never changes about a kernel.
pub struct KernelIdentity {
    pub name: String,
    /// An [`Attempt::Launch`] of it, made once so that a launch allocates nothing.
    pub launch: Attempt,
    pub event: EventId,
    pub posed: Option<&'static PosedKernel>,
}

#[derive(Clone, Copy, Default)]
pub struct Argument {
    pub is_set: bool,
    /// What it takes of local memory.
    pub local_bytes: u64,
    /// It points to `constant` memory. Known only under `replay`.
    pub is_constant: bool,
    /// The size of that buffer.
    pub constant_bytes: u64,
}

impl Objects {
    /// The device of a queue or a context, or the device itself.
    pub fn device_behind(&self, handle: Handle) -> Option<EventId> {
        if let Some(queue) = self.queues.get(handle) {
            return queue.device_event;
        }
        if let Some(device) = self.contexts.get(handle) {
            return *device;
        }
        self.devices.get(&handle).copied()
    }
}

/// Objects of one kind, each with the number of references that the program holds.
pub struct Table<T>(BTreeMap<Handle, (T, u64)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Table<T> {
    pub fn add(&mut self, handle: Handle, object: T) {
        self.0.insert(handle, (object, 1));
    }

    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.0.get(&handle).map(|(object, _)| object)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.0.get_mut(&handle).map(|(object, _)| object)
    }

    pub fn retain(&mut self, handle: Handle) {
        if let Some((_, references)) = self.0.get_mut(&handle) {
            *references = references.saturating_add(1);
        }
    }

    /// Returns the object if that was its last reference.
    ///
    /// Call it before the driver's release: afterwards another thread may be given the same handle.
    pub fn release(&mut self, handle: Handle) -> Option<T> {
        let (_, references) = self.0.get_mut(&handle)?;
        *references = references.saturating_sub(1);
        if *references > 0 {
            return None;
        }
        self.0.remove(&handle).map(|(object, _)| object)
    }
}

static OBJECTS: LazyLock<Mutex<Objects>> = LazyLock::new(Mutex::default);

thread_local! {
    /// This thread holds the lock, or waits for it.
    static IS_LOCKING: Cell<bool> = const { Cell::new(false) };
    /// It has no destructor, since registering one allocates, and a signal's handler may fork.
    static HELD_FOR_FORK: Cell<Option<ManuallyDrop<Locked>>> = const { Cell::new(None) };
}

/// The members are dropped in this order.
pub struct Locked {
    guard: MutexGuard<'static, Objects>,
    _mark: Mark,
}

/// Keeps `IS_LOCKING` set. The fences order it for a signal's handler on this thread.
struct Mark;

impl Mark {
    fn set() -> Self {
        IS_LOCKING.set(true);
        compiler_fence(Ordering::SeqCst);
        Self
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        compiler_fence(Ordering::SeqCst);
        IS_LOCKING.set(false);
    }
}

impl Deref for Locked {
    type Target = Objects;

    fn deref(&self) -> &Objects {
        &self.guard
    }
}

impl DerefMut for Locked {
    fn deref_mut(&mut self) -> &mut Objects {
        &mut self.guard
    }
}

/// Never hold it across a call of the driver, which may call back into the program.
pub fn lock() -> Locked {
    let mark = Mark::set();
    Locked { guard: OBJECTS.lock().unwrap_or_else(PoisonError::into_inner), _mark: mark }
}

/// True only in a signal's handler that has interrupted the layer. Taking the lock there would wait for ever.
pub fn is_locked_by_this_thread() -> bool {
    IS_LOCKING.get()
}

/// A child has only the thread that forked. If another held the lock at that moment, it would stay taken for ever.
pub extern "C" fn before_fork() {
    if !is_locked_by_this_thread() {
        HELD_FOR_FORK.set(Some(ManuallyDrop::new(lock())));
    }
}

pub extern "C" fn after_fork() {
    drop(HELD_FOR_FORK.take().map(ManuallyDrop::into_inner));
}
