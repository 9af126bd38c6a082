//! PTX and SPIR-V.

use clreport_tests::{Machine, Run};

use crate::{build, inspect, kernel, names};

/// 256 floats, and four structs of a `char` and a `float3`.
const TILE_LOCAL_BYTES: u64 = 256 * 4 + 4 * 32;

#[test]
fn ptx_gives_its_kernels_however_it_was_saved() {
    let ptx = build::ptx("");
    let binary = inspect(&ptx);
    assert!(binary.title().starts_with("PTX ") && binary.title().ends_with(" for sm_75 (Turing)"), "{binary:?}");
    assert_eq!(names(&binary), ["tile", "stack", "calls"]);
    assert_eq!(kernel(&binary, "tile").local_bytes, Some(TILE_LOCAL_BYTES));
    assert_eq!(kernel(&binary, "stack").scratch_bytes, Some(1200));

    let text = String::from_utf8(ptx).unwrap();
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.replace('\n', "\r\n").into_bytes(), format!("{text}\0").into_bytes(), utf16] {
        let again = inspect(&saved);
        assert_eq!((&again.kernels, &again.code), (&binary.kernels, &binary.code));
    }
}

#[test]
fn ptx_declarations_are_counted_in_each_form() {
    let ptx = "/* .entry fake() { */\n.version 8.7\n.target sm_90a, texmode_independent\n\
        .const .b8 table[2] = {1, 2};\n.shared .align 16 .v4 .f32 used[4][2], unused[9];\n\
        .extern .func (.param .b32 result) vprintf(.param .b64 format);\n\
        .entry blur(.param .u64 .ptr .shared .align 4 blur_param_0)\n.reqntid 64, 1, 1\n{\n\
        .reg .pred %p<3>;\n.reg .b64 a, b;\n.shared .u16 own[5];\n.local .align 8 .b8 depot[24];\n\
        $L1:\n.loc 1 2 3\n@%p1 ld.shared.v2.f32 {a, b}, [used+4]; // a; comment\n{ .reg .b32 t; mov.b32 t, 0; }\nret;\n}\n";
    let binary = inspect(ptx.as_bytes());
    assert_eq!(binary.title(), "PTX 8.7 for sm_90a (Hopper)");
    assert_eq!(names(&binary), ["blur"]);
    let figures: Vec<_> = binary.kernels[0].figures().iter().map(|figure| (figure.name, figure.value)).collect();
    assert_eq!(figures, [("virtual_registers", 6), ("local_bytes", 138), ("scratch_bytes", 24), ("instructions", 3)]);
}

#[test]
fn spirv_has_the_instructions_that_spirv_dis_prints() {
    let module = build::spirv("");
    let binary = inspect(&module);
    assert_eq!(names(&binary), ["tile", "stack", "calls"]);
    assert_eq!(binary.target.as_deref(), Some("spir64"));
    assert_eq!(kernel(&binary, "tile").local_bytes, Some(TILE_LOCAL_BYTES));
    assert_eq!(kernel(&binary, "calls").local_bytes, Some(0));

    let opcodes = |text: &str| -> Vec<String> {
        let all = text.lines().filter_map(|line| line.split_whitespace().find(|word| word.starts_with("Op")));
        all.filter(|opcode| !matches!(*opcode, "OpSource" | "OpString")).map(Into::into).collect()
    };
    let (ours, theirs) = (binary.code.as_deref().unwrap(), build::printed(&module, "spirv-dis"));
    assert!(theirs.contains(&format!("; Version: {}\n", binary.version.as_deref().unwrap())));
    assert_eq!(opcodes(ours), opcodes(&theirs));
    assert!(ours.contains(" ; 1.5\n") && ours.contains(" ; mad\n"), "{ours}");

    let big_endian: Vec<u8> = module.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(inspect(&big_endian), binary);
}

#[test]
fn the_code_holds_no_source_and_no_path() {
    let with_source = build::spirv("-g -gdwarf-5 -gembed-source");
    assert!(String::from_utf8_lossy(&with_source).contains("/home"));
    for bytes in [with_source, build::ptx("-gline-tables-only")] {
        let code = inspect(&bytes).code.unwrap();
        assert!(["A comment", "/home", ".debug_"].iter().all(|text| !code.contains(text)), "{code}");
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let ptx = ".version 8.7\n.target sm_90\n.entry a\x1b[2Jb() { ret; }";
    let text = Machine::new().clreport(&["inspect", "-"]).input(ptx).succeeds();
    assert!(text.contains("Kernel a\\u{1b}[2Jb") && !text.contains('\x1b'), "{text}");
}
