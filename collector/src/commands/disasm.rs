//! `clreport disasm`, which also runs under the name `clrxdisasm`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ArgAction;
use gcn::gpu::{Generation, Gpu};
use gcn::isa::Columns;
use gcn::listing::{self, Options, Selection};
use shared::display::printable;

use super::{Answer, asm};
use crate::{binary, input, output};

/// Disassemble code for AMD's GCN and RDNA GPUs, as CLRX's clrxdisasm does
///
/// Takes CLRX's flags, and reads raw code or a binary of Catalyst, OpenCL 2.0, Gallium or ROCm. With -a or -C, the
/// listing assembles to the same code and kernel settings. Exits with 1 after any error.
#[derive(clap::Args)]
#[command(version, args_override_self = true, disable_help_flag = true)]
pub struct Args {
    /// The binaries, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List all that it takes to assemble the binary again; the same as -mdcsfh
    #[arg(short, long)]
    all: bool,
    /// List each kernel's settings as directives, and the data
    #[arg(short = 'C', long)]
    config: bool,
    /// List the metadata
    #[arg(short, long)]
    metadata: bool,
    /// List the global data
    #[arg(short, long)]
    data: bool,
    /// List Catalyst's notes
    #[arg(short = 'c', long = "calNotes")]
    notes: bool,
    /// List the kernels' headers in OpenCL 2.0, as bytes
    #[arg(short, long)]
    setup: bool,
    /// With -C, list the kernels' headers in OpenCL 2.0 field by field
    #[arg(short = 'H', long = "HSAConfig")]
    hsa_config: bool,
    /// List the kernels of OpenCL 2.0 in one section
    #[arg(short = 'L', long = "HSALayout")]
    hsa_layout: bool,
    /// Give the value of each floating-point literal
    #[arg(short, long)]
    floats: bool,
    /// Give each instruction's words
    #[arg(short = 'h', long = "hexcode")]
    hex: bool,
    /// Read bare code, which is in no container
    #[arg(short, long)]
    raw: bool,
    /// List only this kernel's code, as a source for `clreport asm --replace`
    #[arg(long, value_name = "NAME", conflicts_with = "raw")]
    kernel: Option<String>,
    /// The GPU of raw code or of a binary that names none, such as Fiji or gfx1030; or the one to take from a bundle
    #[arg(short, long = "gpuType", value_name = "GPU", value_parser = asm::gpu)]
    gpu: Option<Gpu>,
    /// The first GPU of an architecture, such as GCN1.2
    #[arg(short = 'A', long, value_name = "NAME", value_parser = asm::generation)]
    arch: Option<Generation>,
    /// Read raw RDNA code as code for waves of 32
    #[arg(short = '3', long)]
    wave32: bool,
    /// The version of the driver that made an OpenCL 2.0 binary, such as 200406 for 2004.6
    #[arg(short = 't', long = "driverVersion", value_name = "NUMBER")]
    driver_version: Option<u32>,
    /// The version of the LLVM that made a Gallium binary, such as 40000 for 4.0
    #[arg(long = "llvmVersion", value_name = "NUMBER")]
    llvm_version: Option<u32>,
    #[arg(long = "buggyFPLit", hide = true)]
    wants_old_faults: bool,
    /// Print help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
    #[arg(short = '?', long = "usage", action = ArgAction::HelpShort, hide = true)]
    usage: Option<bool>,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut answer = Answer::Yes;
    for path in &args.files {
        let Err(error) = args.list(&mut out, path) else { continue };
        match error.downcast_ref() {
            // A reader such as `head` has all that it wants.
            Some(listing::Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => break,
            _ => {
                let _ = comment(&mut out, "ERROR for", path).and_then(|()| out.flush());
                output::complain(&error);
                // As in CLRX, every failure is status 1.
                answer = Answer::No;
            }
        }
    }
    Ok(answer)
}

fn comment(out: &mut dyn Write, words: &str, path: &Path) -> io::Result<()> {
    writeln!(out, "/* {words} '{}' */", printable(&path.to_string_lossy()).replace("*/", "* /"))
}

impl Args {
    fn list(&self, out: &mut dyn Write, path: &Path) -> Result<()> {
        if self.wants_old_faults {
            bail!("--buggyFPLit brings back a fault of an early CLRX, and is not supported");
        }
        comment(out, "Disassembling", path).map_err(listing::Error::from)?;
        let file = input::read(path)?;
        binary::check_size(&file).with_context(|| input::name(path))?;
        let mut bytes = file.as_slice();
        if !self.raw {
            let chosen =
                binary::unbundle(bytes, self.gpu.map_or(&[], Gpu::names)).with_context(|| input::name(path))?;
            if self.gpu.is_none() && chosen.targets.len() > 1 {
                let targets = chosen.targets.join(", ");
                bail!("{}: is an offload bundle for {targets}; choose one with --gpuType", input::name(path));
            }
            bytes = chosen.bytes;
        }
        self.list_bytes(out, bytes).with_context(|| input::name(path))?;
        if self.config && self.kernel.is_none() && listing::names_another_chip(bytes, &self.options()) {
            let remark =
                "as in CLRX, `.gpu` gives only its generation; add -a for a listing that is to be loaded again";
            output::remark(&printable(&format!("{}: {remark}", input::name(path))));
        }
        Ok(())
    }

    fn list_bytes(&self, out: &mut dyn Write, bytes: &[u8]) -> Result<(), listing::Error> {
        let options = self.options();
        match &self.kernel {
            Some(name) => Selection::new(bytes, name, options.gpu)?.list(out, &options)?,
            None if self.raw => listing::raw(out, bytes, &options)?,
            None => listing::container(out, bytes, &options)?,
        }
        Ok(out.flush()?)
    }

    fn options(&self) -> Options {
        Options {
            columns: Columns { offsets: true, hex: self.hex || self.all, floats: self.floats || self.all },
            metadata: self.metadata || self.all,
            data: self.data || self.all,
            notes: self.notes || self.all,
            setup: self.setup || self.all,
            config: self.config,
            hsa_config: self.hsa_config,
            hsa_layout: self.hsa_layout,
            wave32: self.wave32,
            gpu: self.gpu.or(self.arch.map(Generation::first_gpu)),
            // CLRX takes 0 for none.
            driver_version: self.driver_version.filter(|&version| version != 0),
            llvm_version: self.llvm_version.filter(|&version| version != 0),
        }
    }
}
