//! The part of the journal that holds the launches which have not been seen to finish.
//!
//! A queue numbers its launches from 1. One that lacks a place takes the place that was used longest ago, so nothing
//! has to be given back by a process that dies.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::activity::{Owner, OwnerPlace};
use super::events::EventId;

const QUEUES: usize = 32;
/// Of a queue's unfinished launches the oldest are kept: a kernel that never ends is among those.
const LAUNCHES: usize = 256;
pub const LOCAL_ARGUMENTS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The id of an `Event::Kernel`.
    pub kernel: EventId,
    /// 0 stands for a dimension or a size that was not given.
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
    /// Each index with its bytes. 0 bytes end the list.
    pub local_arguments: [(u32, u32); LOCAL_ARGUMENTS],
    /// As [`now`] counts.
    pub time: u64,
}

/// Milliseconds, on a clock that all processes share. Every launch reads it, so it is the cheap one.
#[cfg(any(target_os = "linux", target_os = "android"))]
pub fn now() -> u64 {
    use std::ffi::{c_int, c_long};

    const CLOCK_MONOTONIC_COARSE: c_int = 6;
    unsafe extern "C" {
        safe fn clock_gettime(clock: c_int, time: &mut [c_long; 2]) -> c_int;
    }
    let mut time = [0; 2];
    clock_gettime(CLOCK_MONOTONIC_COARSE, &mut time);
    let [seconds, nanoseconds] = time.map(|part| part as u64);
    seconds.saturating_mul(1000).saturating_add(nanoseconds / 1_000_000)
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

#[repr(C)]
pub struct Queues {
    places: [QueuePlace; QUEUES],
    claims_so_far: AtomicU64,
    /// In all queues and processes.
    pub finished_launches: AtomicU64,
    /// Those of them whose status the layer has read.
    pub checked_launches: AtomicU64,
}

#[repr(C)]
struct QueuePlace {
    owner: OwnerPlace,
    claim: AtomicU64,
    last_used: AtomicU64,
    queued: AtomicU64,
    finished: AtomicU64,
    launches: [LaunchPlace; LAUNCHES],
}

#[repr(C)]
struct LaunchPlace {
    claim: AtomicU64,
    number: AtomicU64,
    kernel: AtomicU64,
    time: AtomicU64,
    global_size: [AtomicU64; 3],
    local_size: [AtomicU64; 3],
    local_arguments: [[AtomicU32; 2]; LOCAL_ARGUMENTS],
}

/// A queue's hold on a place, until another queue takes it.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    place: &'a QueuePlace,
    number: u64,
}

#[derive(Clone, Debug)]
pub struct Unfinished {
    pub owner: Owner,
    /// The oldest first.
    pub launches: Vec<Launch>,
    /// Also those that had no room.
    pub count: u64,
}

impl Queues {
    pub fn claim(&self, owner: Owner) -> Option<Claim<'_>> {
        let place = self.places.iter().min_by_key(|place| place.last_used.load(Relaxed))?;
        place.last_used.store(now(), Relaxed);
        let number = self.claims_so_far.fetch_add(1, Relaxed).saturating_add(1);
        place.claim.store(number, Relaxed);
        place.owner.write(owner);
        Some(Claim { place, number })
    }

    pub fn unfinished(&self) -> Vec<Unfinished> {
        let mut queues = Vec::new();
        for place in &self.places {
            let claim = Claim { place, number: place.claim.load(Relaxed) };
            let (finished, queued) = (place.finished.load(Relaxed), place.queued.load(Relaxed));
            if queued > finished {
                let numbers = (finished.saturating_add(1)..=queued).take(LAUNCHES);
                let launches = numbers.filter_map(|number| claim.launch(number)).collect();
                queues.push(Unfinished { owner: place.owner.read(), launches, count: queued.saturating_sub(finished) });
            }
        }
        queues
    }
}

impl Claim<'_> {
    pub fn is_held(self) -> bool {
        self.place.claim.load(Relaxed) == self.number
    }

    pub fn set_counts(self, queued: u64, finished: u64) {
        if self.is_held() {
            self.place.finished.store(finished, Relaxed);
            self.place.queued.store(queued, Relaxed);
        }
    }

    /// Call it after [`Claim::set_counts`].
    pub fn add(self, number: u64, launch: &Launch) {
        self.place.last_used.store(launch.time, Relaxed);
        if number.saturating_sub(self.place.finished.load(Relaxed)) > LAUNCHES as u64 {
            return;
        }
        let Some(place) = self.place.launches.get(number as usize % LAUNCHES) else { return };
        place.kernel.store(launch.kernel, Relaxed);
        place.time.store(launch.time, Relaxed);
        for (side, &size) in place.global_size.iter().zip(&launch.global_size) {
            side.store(size, Relaxed);
        }
        for (side, &size) in place.local_size.iter().zip(&launch.local_size) {
            side.store(size, Relaxed);
        }
        for ([index, size], argument) in place.local_arguments.iter().zip(&launch.local_arguments) {
            index.store(argument.0, Relaxed);
            size.store(argument.1, Relaxed);
            if argument.1 == 0 {
                break;
            }
        }
        place.claim.store(self.number, Relaxed);
        place.number.store(number, Relaxed);
    }

    /// For a launch that the driver has refused.
    pub fn remove(self, number: u64) {
        if let Some(place) = self.place.launches.get(number as usize % LAUNCHES) {
            let _ = place.number.compare_exchange(number, 0, Relaxed, Relaxed);
        }
    }

    /// `None` if it had no room, or a later one has taken its place.
    pub fn launch(self, number: u64) -> Option<Launch> {
        let place = self.place.launches.get(number as usize % LAUNCHES)?;
        if (place.claim.load(Relaxed), place.number.load(Relaxed)) != (self.number, number) {
            return None;
        }
        let mut local_arguments = [(0, 0); LOCAL_ARGUMENTS];
        let stored = place.local_arguments.iter().map(|[index, size]| (index.load(Relaxed), size.load(Relaxed)));
        for (argument, stored) in local_arguments.iter_mut().zip(stored.take_while(|&(_, size)| size > 0)) {
            *argument = stored;
        }
        Some(Launch {
            kernel: place.kernel.load(Relaxed),
            global_size: place.global_size.each_ref().map(|side| side.load(Relaxed)),
            local_size: place.local_size.each_ref().map(|side| side.load(Relaxed)),
            local_arguments,
            time: place.time.load(Relaxed),
        })
    }
}

/// The sides that were given.
pub fn sides(size: [u64; 3]) -> Vec<u64> {
    size.into_iter().take_while(|&side| side > 0).collect()
}
