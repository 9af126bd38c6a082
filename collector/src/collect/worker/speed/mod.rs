//! The task of `--speed`: one measurement on one device.

mod timing;
mod work;

use std::time::{Duration, Instant};

use cl3::command_queue::CL_QUEUE_PROFILING_ENABLE;
use cl3::kernel::CL_KERNEL_WORK_GROUP_SIZE;
use serde::{Deserialize, Serialize};
use shared::catalogue::ErrorCode;
use shared::report::{Failure, Measure};

use super::Workbench;
use super::opencl::{Kernel, Memory, Queue};
use super::tasks::DeviceTask;
use crate::self_tests::script::{KernelSource, TestProgram};
use timing::{fastest, grow};

/// For each kernel or direction.
const PERIOD: Duration = Duration::from_millis(200);
/// Ends the growth of a kernel's loop on a driver whose launches seem to take no time.
const MOST_ROUNDS: usize = 1 << 20;
/// Enough to hide the cost of starting a transfer.
const LARGEST_TRANSFER: usize = 64 << 20;
/// How many launches are timed for their latency. The first may compile, and the median leaves it out.
const FEWEST_LAUNCHES: usize = 5;
const MOST_LAUNCHES: usize = 1000;
/// What starts a buffer before kernels are to write to it.
const UNWRITTEN: [u8; 8] = [0xFF; 8];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasureSpeed {
    pub measure: Measure,
    /// How many work-items keep the whole device busy.
    pub busy_items: usize,
    pub largest_group: usize,
    pub largest_buffer: usize,
    pub floats: Arithmetic,
    pub doubles: Option<Arithmetic>,
}

/// How a device computes in one floating-point type.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Arithmetic {
    /// 1, 2, 4, 8 or 16.
    pub vector_width: usize,
    /// Without it in hardware, `fma` is a long function that can take minutes to compile here.
    pub has_fma: bool,
}

impl Arithmetic {
    /// Such as `-DFLOATS=float4 -DFLOAT_FMA`.
    fn build_options(self, scalar: &str) -> String {
        let name = scalar.to_uppercase();
        let width = if self.vector_width == 1 { String::new() } else { self.vector_width.to_string() };
        let fma = if self.has_fma { format!(" -D{name}_FMA") } else { String::new() };
        format!("-D{name}S={scalar}{width}{fma} ")
    }
}

impl DeviceTask for MeasureSpeed {
    /// In the measure's unit.
    type Answer = f64;

    fn perform(self, bench: &mut Workbench) -> Result<f64, Failure> {
        // A different start for each component of eight vectors of sixteen.
        let seeds: [f64; 8 * 16] = std::array::from_fn(|index| index as f64 / 200.0);
        let figure = match self.measure {
            Measure::Fp32 => {
                self.gigaflops(bench, "float", self.floats, bytemuck::cast_slice(&seeds.map(|seed| seed as f32)))?
            }
            Measure::Fp64 => {
                let doubles = self.doubles.ok_or(Failure::Error(ErrorCode::CL_INVALID_VALUE))?;
                self.gigaflops(bench, "double", doubles, bytemuck::cast_slice(&seeds))?
            }
            Measure::Memory => self.memory_bandwidth(bench)?,
            Measure::ToDevice => self.transfer_rate(bench, |queue, buffer, bytes| queue.write(buffer, bytes))?,
            Measure::FromDevice => self.transfer_rate(bench, Queue::read_into)?,
            Measure::LaunchLatency => self.launch_latency(bench)?,
        };
        if figure.is_finite() { Ok(figure) } else { Err(Failure::BadReply("the work took no time".into())) }
    }
}

impl MeasureSpeed {
    fn gigaflops(
        &self,
        bench: &mut Workbench,
        scalar: &str,
        arithmetic: Arithmetic,
        seeds: &[u8],
    ) -> Result<f64, Failure> {
        let queue = Queue::new(&bench.context, bench.device, 0)?;
        let seeds = Memory::buffer_from(&bench.context, seeds)?;
        let out = Memory::buffer(&bench.context, self.busy_items * arithmetic.vector_width * size_of::<f64>())?;
        // Which of the two is faster depends on the device.
        let functions: &[&str] = if arithmetic.has_fma { &["mad", "fma"] } else { &["mad"] };
        let mut best: f64 = 0.0;
        for function in functions {
            let (kernel, group) = self.kernel_with_group(bench, &format!("{scalar}_{function}"), [&seeds, &out])?;
            let launch = |groups: usize, rounds: usize| {
                // SAFETY: the third argument is a uint, and `out` has a vector for each of `busy_items`.
                unsafe {
                    kernel.set_value(2, &(rounds as u32).to_ne_bytes())?;
                    queue.launch(&kernel, &[groups * group], Some(&[group]))
                }
            };
            let groups = grow(&queue, self.busy_items / group, |groups| launch(groups, 1))?;
            let rounds = grow(&queue, MOST_ROUNDS, |rounds| launch(groups, rounds))?;
            let seconds = must_write(&queue, &out, || fastest(&queue, PERIOD, || launch(groups, rounds)))?;
            best = best.max(work::operations(groups * group, rounds, arithmetic.vector_width) / seconds / 1e9);
        }
        Ok(best)
    }

    fn memory_bandwidth(&self, bench: &mut Workbench) -> Result<f64, Failure> {
        let queue = Queue::new(&bench.context, bench.device, 0)?;
        let data = Memory::buffer(&bench.context, self.largest_buffer)?;
        let out = Memory::buffer(&bench.context, UNWRITTEN.len())?;
        let (writer, writer_group) = self.kernel_with_group(bench, "write_noise", [&data, &out])?;
        let (reader, reader_group) = self.kernel_with_group(bench, "read_all", [&data, &out])?;
        let group = writer_group.min(reader_group);

        // SAFETY: the groups are limited below to what `data` holds.
        let launch =
            |kernel: &Kernel, groups: usize| unsafe { queue.launch(kernel, &[groups * group], Some(&[group])) };
        let groups = grow(&queue, self.largest_buffer / work::bytes_read(group), |groups| launch(&writer, groups))?;
        must_write(&queue, &data, || launch(&writer, groups))?;
        let seconds = must_write(&queue, &out, || fastest(&queue, PERIOD, || launch(&reader, groups)))?;
        Ok(work::bytes_read(groups * group) as f64 / seconds / 1e9)
    }

    /// Real copies from and to ordinary memory, since mapping may move nothing.
    fn transfer_rate(
        &self,
        bench: &Workbench,
        transfer: fn(&Queue, &Memory, &mut [u8]) -> Result<(), Failure>,
    ) -> Result<f64, Failure> {
        const BLOCK: usize = 64 << 10;
        let mut host = vec![0x5A_u8; self.largest_buffer.min(LARGEST_TRANSFER)];
        let queue = Queue::new(&bench.context, bench.device, 0)?;
        let buffer = Memory::buffer_from(&bench.context, &host)?;
        // The two sides differ until a transfer has run.
        host.fill(0xA5);
        let most = host.len() / BLOCK;
        let blocks = grow(&queue, most, |blocks| transfer(&queue, &buffer, &mut host[..blocks * BLOCK]))?;
        let seconds = fastest(&queue, PERIOD, || transfer(&queue, &buffer, &mut host[..blocks * BLOCK]))?;
        if queue.read(&buffer, blocks * BLOCK)? != host[..blocks * BLOCK] {
            return Err(Failure::Other("the transfer did not move its data".into()));
        }
        Ok((blocks * BLOCK) as f64 / seconds / 1e9)
    }

    /// The median time from queueing an empty kernel to its start, in microseconds.
    fn launch_latency(&self, bench: &mut Workbench) -> Result<f64, Failure> {
        let kernel = self.kernel(bench, "nothing")?;
        let queue = Queue::new(&bench.context, bench.device, CL_QUEUE_PROFILING_ENABLE)?;
        let mut latencies = Vec::new();
        let mut round_trips = Vec::new();
        let start = Instant::now();
        while latencies.len() < FEWEST_LAUNCHES || (latencies.len() < MOST_LAUNCHES && start.elapsed() < PERIOD) {
            let queued = Instant::now();
            // SAFETY: the kernel touches no memory.
            let event = unsafe { queue.launch_with_event(&kernel, None, &[1], None) }?;
            queue.finish()?;
            round_trips.push(queued.elapsed());
            latencies.push(Duration::from_nanos(event.nanoseconds_until_start()?));
        }
        let latency = median(latencies);
        // Some drivers' timers stand still, or count in other units.
        if latency.is_zero() || latency > median(round_trips) {
            return Err(Failure::BadReply("the driver's timer disagrees with the host's clock".into()));
        }
        Ok(latency.as_secs_f64() * 1e6)
    }

    fn kernel(&self, bench: &mut Workbench, name: &str) -> Result<Kernel, Failure> {
        let mut options = self.floats.build_options("float");
        if let Some(doubles) = self.doubles {
            options += &doubles.build_options("double");
        }
        let program = TestProgram::Source { source: work::KERNELS.into(), options: options.trim().into() };
        bench.test_program.kernel(&bench.context, bench.device, &KernelSource { program, name: name.into() })
    }

    /// A kernel with its first two arguments set, and the size of group to launch it in: a power of two.
    fn kernel_with_group(
        &self,
        bench: &mut Workbench,
        name: &str,
        buffers: [&Memory; 2],
    ) -> Result<(Kernel, usize), Failure> {
        let kernel = self.kernel(bench, name)?;
        kernel.set_memory(0, buffers[0])?;
        kernel.set_memory(1, buffers[1])?;
        let allowed = kernel.work_group_size_info(bench.device, CL_KERNEL_WORK_GROUP_SIZE)?;
        Ok((kernel, 1 << allowed.min(self.largest_group).max(1).ilog2()))
    }
}

/// Runs kernels that write to the start of the buffer. A driver that drops them would otherwise seem very fast.
fn must_write<T>(queue: &Queue, buffer: &Memory, run: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    queue.write(buffer, &UNWRITTEN)?;
    let answer = run()?;
    if queue.read(buffer, UNWRITTEN.len())? == UNWRITTEN {
        return Err(Failure::Other("the kernel wrote nothing".into()));
    }
    Ok(answer)
}

fn median(mut durations: Vec<Duration>) -> Duration {
    durations.sort();
    durations[durations.len() / 2]
}
