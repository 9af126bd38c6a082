//! Links and saved pages: what goes in comes out, and what version 1 wrote stays readable.

use std::fs;
use std::io::Write;
use std::rc::Rc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use clreport_shared::import;
use clreport_shared::workspace::link::{self, Link};
use clreport_shared::workspace::*;
use flate2::Compression;
use flate2::write::ZlibEncoder;

fn fixture(path: &str) -> String {
    fs::read_to_string(format!("{}/../tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn open(unpacker: Result<Unpacker, WorkspaceError>) -> Result<(Vec<Entry>, View), WorkspaceError> {
    let mut unpacker = unpacker?;
    Ok((unpacker.by_ref().collect::<Result<_, _>>()?, unpacker.view))
}

fn packed(text: &str) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap())
}

fn device(text: &str) -> DeviceId {
    text.to_string().try_into().unwrap()
}

fn frozen_link() -> String {
    fixture("workspace/v1.link.txt").trim().strip_prefix("#share=").unwrap().into()
}

#[test]
fn reports_and_their_part_of_the_view_survive_packing() {
    let report = Rc::new(import::read(&fixture("viewer/cpu-drivers.json")).unwrap().remove(0));
    let entry = |id| Entry { id: ReportId(id), name: "a \"name\"\n".into(), report: report.clone() };
    let columns = ["90/1:0", "50/0:0", "70/0:0"].map(device).into();
    let view = View { columns, baseline: Some(device("50/0:0")), search: "fp".into(), ..View::default() };
    let (entries, view) = open(link::unpack(&Packer::new(&[entry(70), entry(90)], &view).finish())).unwrap();
    assert_eq!(entries, [entry(0), entry(1)]);
    assert_eq!(view, View { columns: ["1/1:0", "0/0:0"].map(device).into(), search: "fp".into(), ..View::default() });
}

#[test]
fn a_link_carries_no_identifier_of_a_paste() {
    let paste = "Number of platforms   1\n  Platform Name   NVIDIA CUDA\n\n  Platform Name   NVIDIA CUDA\n\
        Number of devices   1\n  Device Name   Quadro P400\n  Device UUID   0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0\n  \
        Cache folder   /home/ann/.cache\n  Max compute units   2\n";
    let mut report = import::read(paste).unwrap().remove(0);
    assert!(!report.to_json().contains("/ann/"));
    // As an earlier release stored it.
    report.source.unread[0].text = "Cache folder   /home/ann/.cache".into();
    let entry = Entry { id: ReportId(0), name: "paste".into(), report: Rc::new(report) };
    let held = |entry: &Entry| ["0f1e2d3c", "/ann/", "Cache folder"].map(|part| entry.to_record().contains(part));
    assert_eq!(held(&entry), [true, true, true]);
    let (entries, _) = open(link::unpack(&Packer::new(&[entry], &View::default()).finish())).unwrap();
    assert_eq!(held(&entries[0]), [false, false, true]);
}

#[test]
fn version_1_of_a_link_and_of_a_page_keeps_its_meaning() {
    let (entries, view) = open(link::unpack(&frozen_link())).unwrap();
    let page = fixture("workspace/v1.page.html");
    assert_eq!(open(page::unpack(page::embedded(&page).unwrap())).unwrap(), (entries.clone(), view.clone()));
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| &*entry.name)), ["Old.json", "New.json", "broken.json"]);
    let note = |label: Option<&str>, mark| Note { label: label.map(Into::into), mark: Some(mark), counterpart: None };
    let expected = View {
        tab: Tab::Compare,
        columns: ["1/0:0", "0/0:0"].map(device).into(),
        baseline: Some(device("0/0:0")),
        notes: [(device("0/0:0"), note(None, Mark::Works)), (device("1/0:0"), note(Some("After"), Mark::Fails))].into(),
        differences_only: true,
        exact_values: true,
        unfolded: true,
        search: "memory".into(),
        filter: "gpu".into(),
        subset: Some(Subset { title: "Picked".into(), devices: ["1/0:0", "2"].map(device).into(), rule: None }),
        sort: Some(Sort { by: SortBy::Field(clreport_shared::triage::Field::ComputeUnits), descending: true }),
        requirements: "cl_khr_fp64\n".into(),
        report: Some(ReportId(2)),
        ..View::default()
    };
    assert_eq!(view, expected);
}

#[test]
fn a_link_that_is_cut_or_altered_never_opens_as_something_else() {
    let link = frozen_link();
    let whole = open(link::unpack(&link)).unwrap();
    for at in 0..link.len() {
        assert!(open(link::unpack(&link[..at])).is_err(), "cut at {at}");
        let altered = format!("{}A{}", &link[..at], &link[at + 1..]);
        assert!(open(link::unpack(&altered)).ok().is_none_or(|opened| opened == whole), "altered at {at}");
    }
}

#[test]
fn a_later_release_may_add_members_and_tabs_but_a_later_version_is_refused() {
    let header =
        |version| packed(&format!(r#"{{"version":{version},"reports":0,"view":{{"tab":"new","zoom":2}},"x":1}}"#));
    assert_eq!(open(link::unpack(&header(1))).unwrap().1, View::default());
    assert!(matches!(link::unpack(&header(2)), Err(WorkspaceError::TooNew(2))));
}

#[test]
fn a_link_that_unpacks_past_its_limit_is_refused() {
    assert!(matches!(link::unpack(&packed(&" ".repeat(65 << 20))), Err(WorkspaceError::TooLarge(_))));
}

#[test]
fn fragments_are_read_and_githubs_pages_become_raw_files() {
    assert_eq!(Link::find("https://a/#share=xy"), Some(Link::Shared("xy".into())));
    assert_eq!(
        Link::find("#url=https://a/b?c&d&url=e"),
        Some(Link::Remote(vec!["https://a/b?c&d".into(), "e".into()]))
    );
    assert_eq!(Link::find("https://a/#section"), None);
    let cases = [
        ("https://github.com/o/r/blob/main/a/b.txt#L3", "https://raw.githubusercontent.com/o/r/main/a/b.txt"),
        ("https://gist.github.com/o/1f", "https://gist.githubusercontent.com/o/1f/raw"),
        ("https://gist.github.com/o/1f/raw/2e/a.txt", "https://gist.githubusercontent.com/o/1f/raw/2e/a.txt"),
        ("https://example.org/a?b", "https://example.org/a?b"),
    ];
    for (address, raw) in cases {
        assert_eq!(link::raw_address(address), raw);
    }
}

#[test]
fn a_link_opens_however_a_message_has_framed_it() {
    let whole = open(link::unpack(&frozen_link())).unwrap();
    let link = format!("https://a/#share={}", frozen_link());
    let wrapped = |width: usize, separator: &str| {
        let lines: Vec<_> = link.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()).collect();
        lines.join(separator)
    };
    let messages = [
        format!("{link}."),
        format!("(see {link})."),
        format!("Here is [the comparison]({link}), with thanks"),
        format!("<{link}> a"),
        format!("{link} ab"),
        format!("{link}%29"),
        wrapped(13, "\r\n"),
        wrapped(72, "\n> > "),
        wrapped(75, "=\n"),
        wrapped(72, "%20%3E%20"),
        wrapped(72, " "),
        format!("Hello,\n\n{} is mine.\n\nRegards", wrapped(72, "\n")),
    ];
    for message in messages {
        let Some(Link::Shared(packed)) = Link::find(&message) else { panic!("no link in {message}") };
        assert_eq!(open(link::unpack(&packed)).ok().as_ref(), Some(&whole), "{message}");
    }
}

#[test]
fn addresses_lose_the_punctuation_and_wrapping_around_them() {
    let cases = [
        ("See v#url=https://a/b.txt.", "https://a/b.txt"),
        ("[it](v#url=https://a/b.txt), thanks", "https://a/b.txt"),
        ("(see [it](v#url=https://a/b(1))).", "https://a/b(1)"),
        ("v#url=https://a/b(1)", "https://a/b(1)"),
        ("> <v#url=https://a/\n> b.txt> is mine\n\nThanks", "https://a/b.txt"),
        ("v#url=https%3A%2F%2Fa%2Fb", "https://a/b"),
        ("v#url=https://a/b%20c", "https://a/b%20c"),
    ];
    for (message, address) in cases {
        assert_eq!(Link::find(message), Some(Link::Remote(vec![address.into()])), "{message}");
    }
}

#[test]
fn a_merge_keeps_the_changes_of_both_sides_and_ours_where_they_clash() {
    let view = |columns: &str| View { columns: columns.split_whitespace().map(device).collect(), ..View::default() };
    // The base, ours, theirs, and the result.
    let cases = [
        ["1 2", "1 2 3", "1 2 4", "1 2 4 3"],
        ["1 2 3", "1 3", "3 2 1", "3 1"],
        ["1 2 3", "3 2 1", "1 4 2 3", "3 4 2 1"],
        ["1 2", "2 1 3", "1 2 3", "2 1 3"],
        ["1 3", "1 3 4", "1 2 3", "1 2 3 4"],
    ];
    for [base, ours, theirs, merged] in cases {
        assert_eq!(view(ours).merged(&view(base), &view(theirs)), view(merged), "{base} / {ours} / {theirs}");
    }

    let noted = |label: &str, mark, requirements: &str| View {
        notes: [(device("1"), Note { label: Some(label.into()), mark, counterpart: None })].into(),
        requirements: requirements.into(),
        ..View::default()
    };
    let (base, ours, theirs) = (noted("a", None, ""), noted("b", None, "gpu"), noted("a", Some(Mark::Fails), "cpu"));
    assert_eq!(ours.merged(&base, &theirs), noted("b", Some(Mark::Fails), "gpu"));
}

#[test]
fn a_report_is_saved_under_a_name_of_its_own() {
    let cases = [
        ("reports/cut.txt", "reports-cut.json"),
        ("thread.txt #2", "thread #2.json"),
        ("dump.json (2)", "dump (2).json"),
        ("Radeon, LLVM 15.0.6 (pasted)", "Radeon, LLVM 15.0.6 (pasted).json"),
        ("node.01", "node.01.json"),
    ];
    for (name, expected) in cases {
        assert_eq!(dump_file_name(name), expected);
    }
}
