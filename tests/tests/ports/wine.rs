//! A Windows of the tests' own, under Wine.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clreport_tests::{Machine, Run, fixture};
use shared::report::Report;

use crate::{SCRATCH, built, read_dump};

pub const VENDORS_KEY: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";

/// Wine's `opencl.dll` passes each call on to the machine's own loader and drivers.
pub struct Wine {
    pub machine: Machine,
    /// A prefix takes seconds and 700 MB to make, so the tests take turns in one.
    _turn: File,
}

impl Wine {
    /// With no driver in its registry.
    pub fn start(machine: Machine) -> Self {
        let turn = File::create(Path::new(SCRATCH).join("wine.lock")).unwrap();
        turn.lock().unwrap();
        fs::create_dir_all(prefix()).unwrap();
        let machine = machine.env("WINEPREFIX", prefix()).env("WINEDEBUG", "-all").env("LANG", "C.UTF-8");
        // Wine would otherwise offer to download .NET and a browser engine.
        let wine =
            Self { machine: machine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe="), _turn: turn };

        // The server and its services outlast the command that starts them, and would hold a test's pipes open.
        for line in [["wineserver", "-p60"], ["wine", "wineboot"]] {
            let status =
                wine.machine.command(line[0]).arg(line[1]).stdout(Stdio::null()).stderr(Stdio::null()).status();
            assert!(status.as_ref().is_ok_and(|status| status.success()), "{line:?}: {status:?}");
        }
        wine.compile("bcryptprimitives.c", &wine.drive_c().join("windows/system32/bcryptprimitives.dll"), &[]);
        // It fails when there is nothing to delete.
        wine.command("reg").args(["delete", VENDORS_KEY, "/f"]).outcome();
        wine
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.machine.command("wine");
        command.arg(program);
        command
    }

    pub fn clreport(&self) -> Command {
        self.command(executable())
    }

    #[track_caller]
    pub fn collect(&self, flags: &[&str]) -> Report {
        read_dump(&self.clreport().args(["collect", "-o", "-"]).args(flags).succeeds())
    }

    pub fn drive_c(&self) -> PathBuf {
        prefix().join("drive_c")
    }

    /// Makes a DLL or a program of a source in `tests/fixtures/ports`.
    pub fn compile(&self, source: &str, output: &Path, flags: &[&str]) {
        fs::create_dir_all(output.parent().unwrap()).unwrap();
        let mut gcc = self.machine.command("x86_64-w64-mingw32-gcc");
        if output.extension() == Some(OsStr::new("dll")) {
            gcc.arg("-shared");
        }
        gcc.arg("-o").arg(output).arg(fixture("ports").join(source)).args(flags).succeeds();
    }
}

impl Drop for Wine {
    /// Ends this prefix's server, and waits until it has gone.
    fn drop(&mut self) {
        for flag in ["-k", "-w"] {
            self.machine.command("wineserver").arg(flag).status().ok();
        }
    }
}

pub fn executable() -> PathBuf {
    built("x86_64-pc-windows-gnu", "clreport.exe")
}

fn prefix() -> PathBuf {
    Path::new(SCRATCH).join("wine")
}
