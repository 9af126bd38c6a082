//! Short and odd pastes: filtered, crashed, or mixed with the output of other programs.

use clreport_shared::catalogue::{ErrorCode, Key};
use clreport_shared::compare::{Column, Comparison};
use clreport_shared::export;
use clreport_shared::import::{self, ImportError};
use clreport_shared::report::{Failure, Report, SourceFormat, Subject, Value};

use super::{first_device, fixture, one};

fn paste(name: &str) -> String {
    fixture(&format!("pastes/{name}.txt"))
}

fn device_names(report: &Report) -> Vec<Option<&str>> {
    report.devices().map(|found| found.device.name()).collect()
}

#[test]
fn grep_gives_each_device_once() {
    for name in ["grep-names-refused", "grep-phantom-devices"] {
        let text = paste(name);
        let without_command = text.split_once('\n').unwrap().1;
        for text in [&text, without_command] {
            assert_eq!(device_names(&one(text)), [Some("NVIDIA GeForce RTX 3050"), Some("Intel(R) UHD Graphics 730")]);
        }
    }
    let collapsed: String = paste("grep-phantom-devices").lines().map(|line| format!("{}\n", line.trim())).collect();
    let report = one(&collapsed);
    assert_eq!(report.devices().count(), 2);
    assert_eq!(first_device(&report).number(Key::CL_DEVICE_MAX_COMPUTE_UNITS), Some(20));
}

#[test]
fn without_indentation_a_name_counts_once() {
    let names = |indents: [&str; 4]| {
        let lines = indents.map(|indent| format!("{indent}Device Name      NVIDIA A100\n"));
        one(&format!("$ clinfo | grep 'Device Name'\n{}", lines.concat()))
    };
    assert_eq!(names(["  ", "  ", "    ", "    "]).devices().count(), 2);
    for report in [names(["", "", "", ""]), names([" ", " ", " ", " "]), names(["", "    ", "    ", "    "])] {
        assert_eq!(report.devices().count(), 1);
        assert!(report.source.warnings.iter().any(|warning| warning.contains("may have more devices")));
    }
}

#[test]
fn no_usual_filter_invents_a_platform_or_a_device() {
    let filters: [&[&str]; 8] = [
        &["device name"],
        &["name"],
        &["platform name"],
        &["platform name", "device name"],
        &["device name", "version"],
        &["number of", "name"],
        &["device"],
        &["platform"],
    ];
    for sample in ["four-cpu-drivers", "nvidia-h200-and-pocl", "nvidia-h100"] {
        let text = fixture(&format!("samples/{sample}.txt"));
        let whole = one(&text);
        for words in filters {
            let keeps = |line: &str| words.iter().any(|word| line.to_lowercase().contains(word));
            let kept: String = text.split_inclusive('\n').filter(|line| keeps(line)).collect();
            let report = one(&format!("$ clinfo | grep -iE '{}'\n{kept}", words.join("|")));
            let names: Vec<_> = device_names(&report).into_iter().flatten().map(Some).collect();
            let expected = if keeps("Device Name") { device_names(&whole) } else { Vec::new() };
            assert_eq!(names, expected, "{sample} {words:?}");
            let platforms = if keeps("Platform Name") { whole.platforms.len() } else { report.platforms.len() };
            assert_eq!(report.platforms.len(), platforms, "{sample} {words:?}");
            assert!(report.platforms.len() <= whole.platforms.len(), "{sample} {words:?}");

            let flush: String = kept.split_inclusive('\n').map(str::trim_start).collect();
            let reports = import::read(&format!("$ clinfo | grep -iE '{}'\n{flush}", words.join("|"))).unwrap();
            let names: Vec<_> = reports.iter().flat_map(device_names).flatten().map(Some).collect();
            assert_eq!(names, expected, "without indentation: {sample} {words:?}");
        }
    }
}

#[test]
fn grep_on_amds_clinfo_gives_its_platform_once() {
    let text = "$ /opt/rocm/bin/clinfo | grep -i name\n  Platform Name:\tAMD\n  Platform Name:\tAMD\n  \
                Board name:\tRX 6800\n  Name:\tgfx1030\n  Board name:\tRadeon Graphics\n  Name:\tgfx1036\n";
    let report = one(text);
    assert_eq!(report.platforms.len(), 1);
    assert_eq!(device_names(&report), [Some("gfx1030"), Some("gfx1036")]);
}

#[test]
fn an_error_in_a_list_is_no_name() {
    let report =
        one("Platform #0: ARM Platform\n `-- Device #0: <printDeviceInfo:0: get CL_DEVICE_NAME size : error -6>\n");
    assert_eq!(device_names(&report), [None]);
    assert_eq!(
        first_device(&report).errors.get(Key::CL_DEVICE_NAME),
        Some(&Failure::Error(ErrorCode::CL_OUT_OF_HOST_MEMORY))
    );
}

#[test]
fn a_crash_is_read_in_the_words_of_any_shell_or_debugger() {
    let cut = paste("crash-in-translated-shell").replace("Speicherzugriffsfehler (Speicherabzug geschrieben)\n", "");
    let endings = [
        ("Speicherzugriffsfehler (Speicherabzug geschrieben)", "SIGSEGV"),
        ("Errore di segmentazione (core dump creato)", "SIGSEGV"),
        ("Ошибка сегментирования (образ памяти сброшен на диск)", "SIGSEGV"),
        ("段错误（核心已转储）", "SIGSEGV"),
        ("Violación de segmento (`core' generado)", "SIGSEGV"),
        ("Abgebrochen", "SIGABRT"),
        ("Segmentation fault: 11", "SIGSEGV"),
        ("Segmentation fault         (core dumped) clinfo", "SIGSEGV"),
        ("./run.sh: line 3:  4711 Illegal instruction     clinfo", "SIGILL"),
        ("[1]  + 4711 IOT instruction (core dumped)  clinfo", "SIGABRT"),
        ("fish: Job 1, 'clinfo' terminated by signal SIGSEGV (Address boundary error)", "SIGSEGV"),
        (
            "[New Thread 0x7fffe (LWP 12)]\n\nThread 1 \"clinfo\" received signal SIGSEGV, Segmentation fault.",
            "SIGSEGV",
        ),
        ("\nProgram received signal SIGABRT, Aborted.\n0x00007ffff7 in raise () from /lib/libc.so.6", "SIGABRT"),
    ];
    for (ending, signal) in endings {
        for start in [&cut, "$ clinfo\n", "(gdb) run\nStarting program: /usr/bin/clinfo\n"] {
            let report = one(&format!("{start}{ending}\n"));
            let failures: Vec<_> = report.incidents.into_iter().map(|incident| incident.failure).collect();
            assert_eq!(failures, [Failure::Crash(signal.into())], "{ending}");
        }
    }
    assert_eq!(one("fish: Job 1, 'clinfo' terminated by signal SIGBUS (Misaligned address error)").incidents.len(), 1);
    assert_eq!(import::read("Segmentation fault (core dumped)\n"), Err(ImportError::Unrecognised));
}

#[test]
fn rocminfo_adds_nothing_to_a_device() {
    let text = paste("rocminfo-bleeds-into-clinfo");
    assert_eq!(one(&text).incidents[0].failure, Failure::Timeout);
    let (clinfo, rest) = text.split_once("^C\n").unwrap();
    for start in ["### rocminfo", "ROCk module", "HSA Agents", "Agent 2"] {
        let rocminfo = &rest[rest.find(start).unwrap()..];
        let report = one(&format!("{clinfo}{rocminfo}"));
        assert_eq!(report.platforms, one(clinfo).platforms, "{start}");
        assert_eq!(device_names(&report), [None]);
        assert_eq!(first_device(&report).number(Key::CL_DEVICE_MAX_COMPUTE_UNITS), Some(27));
        assert_eq!(import::read(rocminfo), Err(ImportError::Unrecognised));
    }
}

#[test]
fn spaces_that_pad_a_wrapped_line_are_removed() {
    let report = one(&paste("wrap-padded-with-spaces"));
    assert_eq!(report.platforms[0].name(), Some("AMD Accelerated Parallel Processing"));
    let board = Value::Text("Navi 21 [Radeon RX 6800/6800 XT / 6900 XT]".into());
    assert_eq!(first_device(&report).properties.get(Key::CL_DEVICE_BOARD_NAME_AMD), Some(&board));
    assert_eq!(device_names(&report), [Some("gfx1030")]);
}

#[test]
fn blenders_system_info_is_not_taken_for_amds_clinfo() {
    assert_eq!(import::read(&paste("blender-system-info-misread")), Err(ImportError::Unrecognised));
}

#[test]
fn known_messages_alone_give_a_report_without_devices() {
    let report = one(&paste("vc4cl-needs-root"));
    assert_eq!(report.source.format, SourceFormat::Messages);
    assert!(report.source.incomplete && report.platforms.is_empty());
    assert_eq!(report.output[0], "[VC4CL] can't open /dev/mem");

    let repeated: String = (0..1000).map(|second| format!("[{second}.0] NVRM: API mismatch: the client\n")).collect();
    assert_eq!(one(&format!("{repeated}ROCk module is NOT loaded\n")).output.len(), 5);
}

#[test]
fn errors_of_other_software_give_no_report() {
    let texts = [
        "W dso_loader.cc:55] Could not load dynamic library 'libcudart.so'; dlerror: libcudart.so: cannot open shared \
         object file: No such file or directory\n",
        "bash: /dev/ttyUSB0: Permission denied\n",
        "[    3.74] usb 1-1: device descriptor read/64, error -71\n",
        "C:\\Users\\ann> dir\n",
    ];
    for text in texts {
        assert_eq!(import::read(text), Err(ImportError::Unrecognised), "{text}");
    }
}

#[test]
fn a_comparison_is_no_report() {
    let reports = ["nvidia-h100", "four-cpu-drivers"].map(|name| one(&fixture(&format!("samples/{name}.txt"))));
    let columns = reports.each_ref().map(|report| Column::new("a.txt", report, Some(Default::default())));
    let comparison = Comparison::new(&columns, 0);
    let options = export::Options::default();
    let tables = [
        export::text(&comparison, &options, 80),
        export::text(&comparison, &options, 200),
        export::markdown(&comparison, &options),
        export::csv(&comparison, &options),
        export::json(&comparison, &options),
        export::html(&comparison, &options),
    ];
    for (index, table) in tables.iter().enumerate() {
        assert_eq!(import::read(table), Err(ImportError::Unrecognised), "{index}");
    }
}

#[test]
fn the_last_section_alone_still_names_a_device() {
    let whole = fixture("samples/four-cpu-drivers.txt");
    let report = one(&whole[whole.find("  clCreateContext(NULL").unwrap()..]);
    assert!(report.source.incomplete);
    assert_eq!(device_names(&report), [Some("Oclgrind Simulator")]);
    let with_last_platform =
        one(&whole[whole.rfind("  Platform Name                                   Clover").unwrap()..]);
    assert_eq!(device_names(&with_last_platform), [Some("Oclgrind Simulator")]);
}

#[test]
fn a_clpeak_that_ends_in_an_error_is_not_cut_off() {
    let whole = fixture("import/pocl.clpeak.txt");
    let until = |heading| whole[..whole.find(heading).unwrap()].to_owned();
    assert!(!one(&(until("Global memory") + "clCreateCommandQueue (-35)\n")).source.incomplete);
    let report = one(&(until("float   : 0.45") + "clCreateBuffer (-61)\n      Tests skipped\n"));
    assert!(!report.source.incomplete);
    assert_eq!(first_device(&report).speed.as_ref().unwrap().failures.len(), 1);
}

#[test]
fn clpeaks_crash_is_read_and_a_fault_in_its_kernels_is_not_the_devices() {
    let whole = fixture("import/pocl.clpeak.txt");
    let until = |text| whole[..whole.find(text).unwrap()].to_owned();
    let crashed = one(&(until("0.98") + "Segmentation fault (core dumped)\n"));
    assert!(!crashed.source.incomplete);
    assert_eq!(first_device(&crashed).speed.as_ref().unwrap().failures[0].error, Failure::Crash("SIGSEGV".into()));

    let log =
        "Build Log: 1:2:3: warning: unknown extension\n1:12:9: error: use of undeclared identifier 'dot_acc_sat'\n";
    let refused = one(&(until("Global memory") + log));
    assert!(first_device(&refused).probe.is_none() && refused.program.is_some());
}

#[test]
fn a_device_block_of_hashcat_is_a_report() {
    let whole = fixture("import/cpu-drivers.hashcat.txt");
    let report = one(&whole[whole.find("  Backend Device").unwrap()..whole.find("OpenCL Platform ID #2").unwrap()]);
    assert!(report.source.incomplete);
    assert_eq!(first_device(&report).text(Key::CL_DRIVER_VERSION), Some("3.1+debian"));
}

#[test]
fn a_heading_at_the_end_of_joined_lines_costs_no_value() {
    let lines = [
        "  Device Name                                     Small GPU",
        "  Max compute units                               2",
        "  Max work group size                             1024",
        "  Preferred / native vector sizes",
        "    char                                                 4 / 4",
    ];
    let joined = format!("{}\n{}   {}   {}\n{}\n", lines[0], lines[1], lines[2], lines[3], lines[4]);
    assert_eq!(one(&joined).platforms, one(&(lines.join("\n") + "\n")).platforms);
}
