//! What needs no driver. `tests/tests/programs` tries the layer inside real programs.

use std::{env, fs, process, thread};

use crate::calls::builds::shortened;
use crate::limits::launch::{Launch, find_kernel};
use crate::limits::{compiler, constants};
use crate::protocol::activity::Owner;
use crate::protocol::codec::Message;
use crate::protocol::events::{Attempt, Details, Event, Failure, KernelLimits, Origin, Retry};
use crate::protocol::journal::{Journal, Recorded, Section, id_of};
use crate::protocol::queues;
use crate::protocol::settings::{Compiler, Lack, LaunchLimits, PosedKernel};
use crate::recovery::{FailedAttempts, Owed, Sizes};

fn journal(name: &str) -> &'static Journal {
    let path = env::temp_dir().join(format!("clreport-journal-{}-{name}", process::id()));
    let journal = Journal::create(&path).unwrap();
    let _ = fs::remove_file(path);
    journal
}

#[test]
fn a_message_reads_back_and_a_cut_one_does_not() {
    let attempt = Some(Attempt::Build(Origin::Linked(u64::MAX)));
    let details = Details { attempt, kernel: Some("größe".into()), local_size: vec![8, 8], ..Details::default() };
    let event = Event::Failure(Failure { code: -54, details, ..Failure::default() });
    let bytes = event.to_bytes();
    assert_eq!(Event::from_bytes(&bytes), Some(event));
    assert!((0..bytes.len()).all(|length| Event::from_bytes(&bytes[..length]).is_none()));
    assert_eq!(Vec::<u64>::from_bytes(&[0xFF; 12]), None);
}

#[test]
fn threads_that_race_for_an_event_write_it_once_and_are_all_counted() {
    let journal = journal("race");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for number in 0..1000 {
                    journal.record(Section::Facts, id_of(number), || Event::Chose(number));
                }
            });
        }
    });
    let events = journal.events();
    assert_eq!(events.len(), 1000);
    assert!(events.iter().all(|counted| counted.count == 4) && !journal.has_overflowed());
}

#[test]
fn a_full_section_still_counts_what_it_holds_and_leaves_the_others_room() {
    let journal = journal("full");
    let record =
        |section, number: u64| journal.record(section, id_of(number), || Event::LoaderIgnored("x".repeat(1 << 16)));
    let kept = (0..100).take_while(|&number| record(Section::Builds, number) == Recorded::New).count();
    assert_eq!((kept, journal.events().len(), journal.has_overflowed()), (31, 31, true));
    assert_eq!((record(Section::Builds, 0), record(Section::OtherFailures, 99)), (Recorded::Again, Recorded::New));
}

#[test]
fn nested_calls_are_open_until_each_returns() {
    let activity = &journal("open").activity;
    let owner = Owner { process: 12, thread: 255 << 20, ..Owner::default() };
    let open = || activity.open_calls().iter().map(|call| (call.function, call.owner)).collect::<Vec<_>>();
    let outer = activity.enter(0, owner);
    let inner = activity.enter(7, owner);
    assert_eq!(open(), [(7, owner), (0, owner)]);
    drop(inner);
    assert_eq!(open(), [(0, owner)]);
    drop(outer);
    assert_eq!(open(), []);
}

#[test]
fn the_oldest_unfinished_launches_are_kept_and_the_rest_counted() {
    let queues = &journal("queues").queues;
    let claim = queues.claim(Owner::default()).unwrap();
    for number in 1..=1000 {
        claim.set_counts(number, number.min(11) - 1);
        claim.add(number, &queues::Launch { kernel: number, time: 1, ..Default::default() });
    }
    let [queue] = &queues.unfinished()[..] else { panic!() };
    let kernels: Vec<_> = queue.launches.iter().map(|launch| launch.kernel).collect();
    assert_eq!((queue.count, kernels), (990, Vec::from_iter(11..267)));
}

#[test]
fn an_allocation_recovers_only_by_steps_and_on_its_own_device() {
    let cases: [(&[u64], u64, u64, usize); 4] = [
        (&[1 << 40], 16, 1, 0),
        (&[1 << 30], 1 << 28, 1, 1),
        (&[1 << 30], 1 << 28, 2, 0),
        (&[1 << 40, 1 << 36, 1 << 32], 1 << 30, 1, 3),
    ];
    for (failed, made, device, expected) in cases {
        let mut attempts = FailedAttempts::default();
        for &size in failed {
            attempts.add(Retry { attempt: Attempt::Buffer(size), device: Some(1) }, Owed::default());
        }
        assert_eq!(
            attempts.take_recovered(&Attempt::Buffer(made), &Sizes::default(), Some(device)).len(),
            expected,
            "{failed:?}"
        );
    }
}

#[test]
fn a_launch_recovers_only_when_later_ones_do_a_like_amount_of_work() {
    // The global and local size that failed, and how many launches of one group of 16 it takes.
    let cases: [(&[u64], &[u64], Option<usize>); 6] = [
        (&[4096], &[], Some(16)),
        (&[4096], &[512], Some(8)),
        (&[4096], &[32], Some(16)),
        (&[1024], &[1024], Some(1)),
        (&[64, 64], &[1, 1], Some(16)),
        (&[20], &[16], None),
    ];
    for (global, local, launches) in cases {
        let (mut attempts, launch) = (FailedAttempts::default(), Attempt::Launch("k".into()));
        let owed = Owed::after(crate::cl::INVALID_WORK_GROUP_SIZE, global, local);
        attempts.add(Retry { attempt: launch.clone(), device: None }, owed);
        let later = Sizes { global: vec![16], local: vec![16] };
        let first = (1..100).find(|_| !attempts.take_recovered(&launch, &later, None).is_empty());
        assert_eq!(first, launches, "{global:?} {local:?}");
    }
}

#[test]
fn a_long_log_keeps_the_error_that_follows_its_warnings() {
    let log = shortened(&format!("{}a.cl:9:1: error: the cause\n", "a.cl:1:1: warning: odd\n".repeat(5000)));
    assert!(log.len() < 16 << 10 && log.ends_with("error: the cause\n[other lines are left out]"), "{log}");
}

fn launch(global: &[u64], local: &[u64], required: &[u64]) -> Launch<'static> {
    Launch {
        kernel: "k",
        posed: None,
        local_limits: KernelLimits {
            work_group_size: Some(4096),
            required_size: required.into(),
            ..Default::default()
        },
        constant_buffers: Vec::new(),
        global: global.into(),
        local: local.into(),
    }
}

#[test]
fn a_launch_is_refused_or_given_a_local_size_as_the_device_would() {
    let limits = LaunchLimits {
        work_group_size: Some(256),
        work_item_sizes: vec![64, 64, 2],
        uniform_only: true,
        ..LaunchLimits::default()
    };
    let cases = [
        (launch(&[640, 480], &[], &[]), Ok(vec![64, 4])),
        (launch(&[257, 1, 8], &[], &[]), Ok(vec![1, 1, 2])),
        (launch(&[0], &[], &[]), Ok(vec![1])),
        (launch(&[64], &[], &[32, 1, 1]), Ok(vec![])),
        (launch(&[64], &[0], &[]), Ok(vec![])),
        (launch(&[64, 64], &[], &[32, 16, 1]), Err(-54)),
        (launch(&[u64::MAX; 3], &[u64::MAX; 3], &[]), Err(-54)),
        (launch(&[100], &[64], &[]), Err(-54)),
        (launch(&[4, 4, 4], &[4, 4, 4], &[]), Err(-55)),
    ];
    for (launch, expected) in cases {
        let outcome = launch.check(&limits).map(|()| launch.chosen_local_size(&limits));
        assert_eq!(outcome.map_err(|failed| failed.code), expected, "{:?} in {:?}", launch.global, launch.local);
    }
}

#[test]
fn a_kernel_is_matched_by_its_options_and_otherwise_given_the_benefit_of_the_doubt() {
    let kernel = |options: &str, work_group_size| PosedKernel {
        name: "k".into(),
        options: options.into(),
        work_group_size,
        ..PosedKernel::default()
    };
    let limits = LaunchLimits { kernels: vec![kernel("-DA", 64), kernel("-DB", 512)], ..LaunchLimits::default() };
    let size = |name, options| find_kernel(&limits, name, options).map(|kernel| kernel.work_group_size);
    assert_eq!([size("k", "-DA "), size("k", ""), size("other", "-DA")], [Some(64), Some(512), None]);
}

#[test]
fn only_the_pragma_of_a_missing_extension_is_rewritten() {
    let lacks = vec![Lack { name: "cl_x".into(), marker: "gone".into(), signs: Vec::new() }];
    let compiler = Compiler { prefix: "first\n".into(), lacks, ..Compiler::default() };
    let source =
        b"\xEF\xBB\xBF# pragma OPENCL EXTENSION cl_x:enable\r\n#pragma OPENCL EXTENSION cl_xy : enable\ncl_x \xFF";
    let posed = b"first\n# pragma OPENCL EXTENSION gone:enable\r\n#pragma OPENCL EXTENSION cl_xy : enable\ncl_x \xFF";
    assert_eq!(compiler::source(&compiler, source), posed);
}

#[test]
fn a_build_is_refused_only_when_an_error_comes_from_what_is_missing() {
    let lacks = vec![Lack { name: "cl_x".into(), marker: "gone".into(), signs: vec!["half'".into()] }];
    let compiler = Compiler { lacks, ..Compiler::default() };
    let cases = [
        ("warning: unknown extension 'gone'\nerror: expected ';'", false),
        ("error: unknown type name 'gone'", true),
        ("error: declaring variable of type 'half' is not allowed", true),
    ];
    for (log, is_refused) in cases {
        assert_eq!(compiler::refusal(&compiler, "", log).is_some(), is_refused, "{log}");
    }
}

#[test]
fn only_whole_definitions_of_arrays_are_measured() {
    // `@` stands for the assertion about `a`.
    let cases = [
        "constant int a[] = {1, 2}@; int b;",
        "static const __constant struct pair a[N * (2 + 1)][2] = {{1, ';'}, /* }; */ {3}}@ ;\r\n",
        "#if 0\nit's\n#else\nconstant float4 a[2]={(float4)(0), // };\n1}@;\n#endif",
        "kernel void k(constant int b[], constant int *c) { constant int a[1] = {0}@; if (c) d[1] = 0; else d[0] = 1; }",
        "typedef int big[9]; constant big a = {1, 2}@; void g() { int b = 1, c = f(1, 2); }",
        "constant int a[] = {1, 2}, a[2] = {f(1, 2)}@@;",
        "constant int __attribute__((aligned(16))) a[2] = {1}@; constant int a[2] ALIGN = {1}@;",
        "void f(constant int b[]) { int a[1] = {0}@; }",
        "extern constant int b[]; constant int c = 1; constant char *constant *d = 0;",
        "// constant int b[] = {1};\n\"constant int b[] = {1};\"",
        "#define TABLE(a) \\\r\n constant int \\\n a[] = {1}@;\n#define OTHER ROM int a[] = {2}@\n",
        "ROM u32 a[] __attribute__((aligned(4))) = VALUES@;\nROM u32 a[] = {\n#include \"values\"\n}@;",
        "#if X\nconstant int b[] =\n#else\nconstant int c[] =\n#endif\n{1};",
        "constant int b[] = {1 /*",
        "constant big a = VALUES(1, 2)@; void f(constant int *b) { int c = d; AT(b, 1)[2] = e; constant big a = F@; }",
        "void f() { if (b) c[0] = 1; for (int i = j; i < 2; i++) c[i] = k; c[f(1, 2)] = 0; int a[MAX(1, 2)] = {0}@; }",
    ];
    for case in cases {
        let mut assertions = constants::Assertions { limit: 64, names: &Default::default(), count: 0 };
        let checked = assertions.put_into(case.replace('@', "").as_bytes());
        assert_eq!(String::from_utf8(checked).unwrap(), case.replace('@', &constants::assertion("a", 64)));
    }
}

#[test]
fn a_name_that_a_macro_may_make_is_spelt_out_and_then_measured() {
    for (source, head) in [("DECLARE(b, 9) = {1};", "DECLARE(b, 9)"), ("constant struct { int c[2]; } b = {1};", "b")] {
        let checked = |names: &constants::Names| {
            String::from_utf8(constants::Assertions { limit: 64, names, count: 7 }.put_into(source.as_bytes())).unwrap()
        };
        assert!(checked(&Default::default()).ends_with(&format!("7 \" clreport_expanded({head}));")));
        let log = "error: a.cl:1:9: static_assert failed \"clreport_spelt 7 constant int __attribute__((x)) a[N]\"";
        assert!(checked(&constants::Names::in_log(log)).ends_with(&format!("{};", constants::assertion("a", 64))));
    }
}
