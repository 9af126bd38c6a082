//! `clreport collect`.

use std::path::PathBuf;

use anyhow::Result;
use shared::report::Report;

use super::Answer;
use super::process_args::ProcessArgs;
use crate::collect::{self, DriverArgs, ExtraArgs, KernelArgs, Request};
use crate::{dump, output};

/// Write a dump of this machine's OpenCL set-up, to attach to a bug report (the default command)
///
/// It works whatever the drivers do, and exits with status 0 whenever it wrote a dump.
#[derive(clap::Args)]
pub struct Args {
    /// Where to write the dump, or - for standard output; NAME.gz is compressed [default: a new file in this directory]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also try the properties that a device does not advertise
    #[arg(long)]
    all: bool,
    /// Create no context: skip the image formats and the test kernel
    #[arg(long, conflicts_with_all = ["ExtraArgs", "KernelArgs"])]
    quick: bool,
    /// Leave user and host names, home paths, UUIDs and LUIDs in the dump
    #[arg(long)]
    keep_identifiers: bool,
    /// Also put the code that each --kernel compiles to into the dump. It shows the kernels' strings and constants
    #[arg(long, requires = "kernels")]
    keep_code: bool,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    kernels: KernelArgs,
    #[command(flatten)]
    process: ProcessArgs,
    #[command(flatten)]
    drivers: DriverArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    output::check_is_no_input(args.output.as_deref(), &args.kernels.kernels)?;
    let usual = if args.quick { Request::quick() } else { Request::everything() };
    let request = Request {
        unadvertised: args.all,
        keep_code: args.keep_code,
        extras: args.extras,
        sources: args.kernels.read()?,
        ..usual
    };
    for source in &request.sources {
        output::check_is_no_input(args.output.as_deref(), &source.included)?;
    }
    let process = args.process.examine()?;
    let unmasked = Report { process, ..collect::collect(&args.drivers, &request)? };
    let written = dump::write(unmasked, args.output.as_deref(), args.keep_identifiers)?;
    if written.took_standard_output {
        output::remark(written.closing_words.trim_end());
    } else {
        output::print_styled(&written.closing_words)?;
    }
    Ok(Answer::Yes)
}
