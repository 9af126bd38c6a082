//! Builds the test programs, and runs several at once: many of their tests wait for a browser or a time-out.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::ports::Arm;
use crate::shell::{Run, root, say, target_dir};
use crate::stage::timed;

/// Each program also runs one test on every core.
const AT_ONCE: usize = 3;
/// These start first, so that none of them is left to run alone at the end.
const SLOWEST: [&str; 4] = [
    "tests/browser/tests/viewer/main.rs",
    "tests/tests/install.rs",
    "tests/tests/ports/main.rs",
    "tests/tests/self_tests.rs",
];

/// Emulation is ten times slower, so a property test tries only this many cases there.
const EMULATED_CASES: &str = "8";

/// Where the tests find their tools.
pub type Variables = Vec<(&'static str, OsString)>;

pub struct TestProgram {
    /// Its main file, from the top of the checkout.
    source: PathBuf,
    executable: PathBuf,
    /// Its package's folder, where cargo would start it.
    folder: PathBuf,
    /// Absent when it is for this machine.
    arm: Option<&'static Arm>,
}

/// Runs a cargo command, and lists the test programs that it built.
pub fn build(mut cargo: Command, arm: Option<&'static Arm>) -> Result<Vec<TestProgram>> {
    let mut programs = Vec::new();
    for line in cargo.arg("--message-format=json-render-diagnostics").read()?.lines() {
        let message: Value = serde_json::from_str(line)?;
        if message["profile"]["test"] == true {
            let path = |value: &Value| value.as_str().map(PathBuf::from).context("cargo's message lacks a path");
            programs.push(TestProgram {
                source: path(&message["target"]["src_path"])?.strip_prefix(root())?.into(),
                executable: path(&message["executable"])?,
                folder: path(&message["manifest_path"])?.parent().context("a manifest has no folder")?.into(),
                arm,
            });
        }
    }
    ensure!(!programs.is_empty(), "{cargo:?} built no tests");
    Ok(programs)
}

/// Runs them all, and fails if any did.
pub fn run_all(mut programs: Vec<TestProgram>, variables: &Variables) -> Result<()> {
    programs.sort_by_key(|program| (!program.is_slow(), program.name()));
    let waiting = Mutex::new(programs.iter());
    let next = || waiting.lock().expect("no thread panics while it holds the lock").next();
    let failures = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(|| {
                while let Some(program) = next() {
                    if let Err(error) = timed(&program.name(), || program.run(variables)) {
                        failures.lock().expect("no thread panics while it holds the lock").push(format!("{error:#}"));
                    }
                }
            });
        }
    });
    let failures = failures.into_inner()?;
    ensure!(failures.is_empty(), "tests failed:\n{}", failures.join("\n"));
    Ok(())
}

impl TestProgram {
    fn is_slow(&self) -> bool {
        SLOWEST.iter().any(|source| self.source == Path::new(source))
    }

    fn name(&self) -> String {
        match self.arm {
            Some(arm) => format!("{} on {}", self.source.display(), arm.target),
            None => self.source.display().to_string(),
        }
    }

    /// Its output goes to a file and is printed in one piece, so that it does not mix with the others'.
    fn run(&self, variables: &Variables) -> Result<()> {
        let logs = target_dir().join("test-logs");
        fs::create_dir_all(&logs)?;
        let log = logs.join(self.name().replace(['/', ' '], "-") + ".log");
        let file = File::create(&log)?;
        say(&format!("Running {}", self.name()));

        let mut command = match self.arm {
            Some(arm) => arm.emulate(&self.executable),
            None => Command::new(&self.executable),
        };
        if self.arm.is_some() {
            command.env("PROPTEST_CASES", EMULATED_CASES);
        } else if Path::new("../shared/corpus").is_dir() {
            // Tests are ignored because they read other people's reports, or because they are exhaustive.
            command.args(["--include-ignored", "--skip", "exhaustive_"]);
        }
        command.envs(variables.iter().cloned()).current_dir(&self.folder).stdout(file.try_clone()?).stderr(file);
        let status = command.status().with_context(|| format!("cannot start {}", self.name()))?;
        print!("Output of {}:{}", self.name(), String::from_utf8_lossy(&fs::read(&log)?));
        ensure!(status.success(), "{} ({status}); its output is in {}", self.name(), log.display());
        Ok(())
    }
}
