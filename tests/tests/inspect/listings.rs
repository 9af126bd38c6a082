//! The listings of what clang builds, assembled again and read by LLVM's tools.

use clreport_tests::{Machine, Run};

use crate::build::{self, SOURCE};

/// Its code reaches constants, variables, and variables through pointers that the loader fills in.
const WITH_DATA: &str = "
    constant int table[4] = {2, 3, 5, 7};
    global int first = 3, zeroed;
    __attribute__((visibility(\"default\"))) global int named = 2;
    global int *constant pointers[2] = {&first, &zeroed};
    kernel void sum(global int *a, int n) { a[0] = table[n] + *pointers[n] + named; }";

fn again(binary: &[u8], flag: &str) -> Vec<u8> {
    let machine = Machine::new();
    machine.write("in", binary);
    let listing = machine.clreport(&["disasm", flag, "in"]).succeeds();
    assert!(flag != "-C" || (listing.contains(".sgprsnum") && !listing.contains(".metadata")), "{listing}");
    machine.clreport(&["asm", "-o", "out"]).input(listing).succeeds();
    std::fs::read(machine.home().join("out")).unwrap()
}

/// The bytes of `.text` in hexadecimal, without their addresses.
fn code_of(elf: &[u8]) -> Vec<String> {
    let dump = build::printed(elf, "llvm-readelf-15 -x .text");
    let rows: Vec<String> =
        dump.lines().filter_map(|row| Some(row.strip_prefix("0x")?.split_once(' ')?.1.into())).collect();
    assert!(!rows.is_empty());
    rows
}

/// The lines of LLVM's reading of the metadata that tell what each kernel needs.
fn needs(elf: &[u8]) -> Vec<String> {
    let keys = ["gpr_count", "segment_", "value_kind", ".offset", "GPRs", "Segment", "ValueKind"];
    let notes = build::printed(elf, "llvm-readelf-15 -n");
    let mut lines: Vec<String> =
        notes.lines().filter(|line| keys.iter().any(|key| line.contains(key))).map(String::from).collect();
    lines.sort();
    lines
}

/// The offsets of the relocations.
fn relocated(elf: &[u8]) -> Vec<String> {
    let table = build::printed(elf, "llvm-readelf-15 -r");
    let mut offsets: Vec<String> = table.lines().filter(|it| it.starts_with('0')).map(|it| it[..16].into()).collect();
    offsets.sort();
    offsets
}

#[test]
fn code_objects_keep_their_code_and_settings() {
    for (processor, version) in [("hawaii", 2), ("fiji", 3), ("gfx906", 4), ("gfx1030", 5)] {
        let binary = build::rocm(processor, version);
        let (code, needed) = (code_of(&binary), needs(&binary));
        assert!(needed.len() > 20);
        for flag in ["-a", "-C"] {
            let copy = again(&binary, flag);
            assert!(code_of(&copy) == code, "{processor} {flag}");
            assert_eq!(needs(&copy), needed, "{processor} {flag}");
        }
    }
}

#[test]
fn gallium_binaries_keep_their_code_and_relocations() {
    for target in ["amdgcn-mesa-mesa3d -mcpu=fiji", "amdgcn-- -mcpu=tahiti"] {
        let elf = build::clang(SOURCE, &format!("-c -target {target}"));
        let copy = again(&build::gallium(&elf, &["calls", "spills", "stack", "tile"], b""), "-C");
        let copy = &copy[copy.windows(4).position(|bytes| bytes == b"\x7fELF").unwrap()..];
        assert_eq!(relocated(copy), relocated(&elf));
        assert_eq!(code_of(copy), code_of(&elf));
    }
}

#[test]
fn code_still_reaches_its_data_whether_linked_before_or_after() {
    let object = build::clang(WITH_DATA, &format!("-c -cl-std=CL2.0 {}", build::rocm_flags("gfx900", 4)));
    let link = |object: &[u8]| build::convert(object, "ld.lld-15 -shared in -o out");
    let binary = link(&object);
    let distances = |elf: &[u8]| {
        let table = build::printed(elf, "llvm-objdump-15 -h");
        let address = |name| {
            let row =
                table.lines().map(|it| it.split_whitespace().collect::<Vec<_>>()).find(|it| it.get(1) == Some(&name));
            i64::from_str_radix(row.unwrap()[3], 16).unwrap()
        };
        [".rodata", ".data.rel.ro", ".got", ".data", ".bss"].map(|name| address(name) - address(".text"))
    };
    let pointers = |elf: &[u8]| build::printed(elf, "llvm-readelf-15 -r").matches("R_AMDGPU").count();

    let copy = again(&binary, "-C");
    assert_eq!((distances(&copy), pointers(&copy)), (distances(&binary), 3));
    assert!(build::printed(&copy, "llvm-nm-15 -D").contains("named"));
    let unlinked = again(&object, "-C");
    assert_eq!((code_of(&unlinked), relocated(&unlinked)), (code_of(&object), relocated(&object)));
    assert_eq!(pointers(&link(&unlinked)), 3);
}

#[test]
fn an_object_for_pal_is_listed_only_as_code() {
    let machine = Machine::new();
    machine.write(
        "in",
        build::clang("kernel void k(global int *a) { *a = 1; }", "-c -target amdgcn--amdpal -mcpu=gfx900"),
    );
    assert!(machine.clreport(&["disasm", "in"]).succeeds().contains("s_endpgm"));
    assert!(machine.clreport(&["disasm", "-aC", "in"]).exits(1).stderr.contains("is for PAL"));
}

#[test]
fn a_listing_that_names_another_chip_says_so() {
    let machine = Machine::new();
    for (gpu, flag, is_said) in [("Ellesmere", "-C", true), ("Ellesmere", "-aC", false), ("Tonga", "-C", false)] {
        let source =
            format!(".amdcl2\n.gpu {gpu}\n.driver_version 234800\n.kernel k\n.config\n.dims x\n.text\ns_endpgm\n");
        machine.clreport(&["asm", "-o", "in"]).input(source).succeeds();
        let said = machine.clreport(&["disasm", flag, "in"]).exits(0).stderr;
        assert_eq!(said.contains("only its generation"), is_said, "{gpu} {flag}: {said}");
    }
}
