//! Lists the container for OpenCL 2.0.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use super::{Binary, Data, Inner, Kernel, Relocation, SAMPLER_SIZE, config_listing, release};
use crate::asm::Half;
use crate::bytes::u32_at;
use crate::isa::{self, Part};
use crate::listing::code::{self, Contents, HeaderForm, Region};
use crate::listing::text::{self, INNER, OUTER};
use crate::listing::{self, Error, Options};

/// Whether a listing with these options names a GPU and a release that give another number than the binary has.
pub fn changes_gpu_number(bytes: &[u8], options: &Options) -> bool {
    let Ok(binary) = Binary::read(bytes) else { return false };
    !options.metadata && binary.likely_target(options.driver_version) != binary.exact_target(options.driver_version)
}

pub fn list(out: &mut dyn Write, bytes: &[u8], options: &Options) -> Result<(), Error> {
    let binary = Binary::read(bytes)?;
    let choose = if options.metadata { Binary::exact_target } else { Binary::likely_target };
    let named = options.gpu.map(|gpu| (gpu, options.driver_version.unwrap_or(binary.version)));
    let target @ (gpu, version) = choose(&binary, options.driver_version).or(named).ok_or(Error::UnnamedGpu)?;
    let is_shared = version >= release::CODE_OBJECT && (options.hsa_layout || binary.has_code_outside_kernels());

    listing::heading(out, ".amdcl2", gpu, options)?;
    let [_, minor, stepping] = binary.inner.instruction_set.unwrap_or_default();
    writeln!(out, "{}", listing::width(binary.is_64bit))?;
    writeln!(out, ".arch_minor {minor}\n.arch_stepping {stepping}\n.driver_version {version}")?;
    if is_shared {
        writeln!(out, ".hsalayout")?;
    }
    if options.metadata {
        writeln!(out, ".compile_options {}", text::quoted(binary.compile_options))?;
        writeln!(out, ".acl_version {}", text::quoted(binary.compiler))?;
    }
    binary.inner.list_data(out, options)?;

    let samplers: HashMap<u64, u64> = binary.inner.sampler_places.iter().copied().collect();
    let (mut regions, mut sections) = (Vec::new(), 0..);
    for kernel in &binary.kernels {
        writeln!(out, ".kernel {}", text::name(&kernel.name))?;
        let relocations = binary.inner.relocations_in(kernel);
        let config = if options.config { config_listing::faithful(&binary, kernel, target, options) } else { None };
        let header = match config {
            Some(config) => {
                out.write_all(config.as_bytes())?;
                let in_read_only = relocations.iter().filter(|relocation| relocation.target == Data::ReadOnly);
                let used: BTreeSet<_> = in_read_only.filter_map(|it| samplers.get(&(it.addend as u64))).collect();
                used.iter().try_for_each(|index| writeln!(out, "{INNER}.sampler {index}"))?;
                HeaderForm::Skipped
            }
            None => kernel.list_bytes(out, options, is_shared)?,
        };
        let Some(code) = kernel.code.filter(|code| is_shared || !code.is_empty()) else { continue };
        if is_shared {
            let contents = Contents::Code { header, is_wave32: false };
            regions.push(Region { name: &kernel.name, offset: kernel.offset, contents });
        } else {
            writeln!(out, "{OUTER}.text")?;
            let relocations = relocations.iter().map(|it| (it.offset - kernel.code_range().start, it.for_listing()));
            code::whole(out, code::disassembler(gpu, options, sections.next().unwrap_or_default()), code, relocations)?;
        }
    }
    if is_shared && !binary.inner.text.is_empty() {
        let mut disassembler = code::disassembler(gpu, options, 0);
        binary.inner.relocations.iter().for_each(|it| disassembler.add_relocation(it.offset, it.for_listing()));
        code::shared(out, disassembler, &binary.inner.text, &mut regions, options)?;
    }
    Ok(())
}

impl Binary<'_> {
    /// Such code would be lost if each kernel were listed alone.
    fn has_code_outside_kernels(&self) -> bool {
        let mut rest = self.inner.text.to_vec();
        for kernel in &self.kernels {
            rest.get_mut(kernel.offset..kernel.code_range().end).unwrap_or_default().fill(0);
        }
        crate::bytes::words(&rest).any(|word| word != 0 && word != isa::NOP)
    }
}

impl Kernel<'_> {
    /// Returns how its header is to be listed in a shared text.
    fn list_bytes(&self, out: &mut dyn Write, options: &Options, is_shared: bool) -> io::Result<HeaderForm> {
        let (has_metadata, has_setup) = (options.metadata || options.config, options.setup || options.config);
        if has_metadata {
            text::kernel_bytes(out, ".metadata", &self.metadata)?;
            text::kernel_bytes(out, ".isametadata", self.isa_metadata)?;
        }
        if has_setup && !is_shared {
            text::kernel_bytes(out, ".stub", &self.stub)?;
            text::kernel_bytes(out, ".setup", &self.header)?;
        }
        Ok(if has_metadata { HeaderForm::Bytes } else { HeaderForm::Omitted })
    }
}

impl Data {
    fn label(self) -> &'static str {
        match self {
            Self::Writable => ".ddata",
            Self::Reserved => ".bdata",
            Self::ReadOnly => ".gdata",
        }
    }
}

impl Relocation {
    fn for_listing(&self) -> isa::Relocation {
        let part = if self.half == Half::Low { Part::Low32 } else { Part::High32 };
        isa::Relocation { symbol: self.target.label().into(), addend: self.addend, part }
    }
}

impl Inner<'_> {
    fn relocations_in(&self, kernel: &Kernel) -> &[Relocation] {
        let first_from = |offset| self.relocations.partition_point(|relocation| relocation.offset < offset);
        &self.relocations[first_from(kernel.code_range().start)..first_from(kernel.code_range().end)]
    }

    fn list_data(&self, out: &mut dyn Write, options: &Options) -> io::Result<()> {
        if options.config {
            for value in self.samplers.chunks(SAMPLER_SIZE).filter_map(|sampler| u32_at(sampler, 4)) {
                writeln!(out, ".sampler {value:#010x}")?;
            }
        } else if options.setup && !self.samplers.is_empty() {
            writeln!(out, ".samplerinit")?;
            text::bytes(out, OUTER, &self.samplers)?;
        }
        if !options.data {
            return Ok(());
        }
        if !self.read_only.is_empty() {
            writeln!(out, ".globaldata\n{}:", Data::ReadOnly.label())?;
            text::bytes(out, OUTER, self.read_only)?;
            for (offset, index) in &self.sampler_places {
                writeln!(out, "{OUTER}.samplerreloc {offset}, {index}")?;
            }
        }
        if !self.writable.is_empty() {
            writeln!(out, ".data\n{}:", Data::Writable.label())?;
            text::bytes(out, OUTER, self.writable)?;
        }
        if self.reserved_bytes > 0 {
            writeln!(out, ".section .bss align={}\n{}:", self.reserved_alignment, Data::Reserved.label())?;
            writeln!(out, "{OUTER}.skip {}", self.reserved_bytes)?;
        }
        Ok(())
    }
}
