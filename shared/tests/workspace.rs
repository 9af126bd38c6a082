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
fn version_1_of_a_link_and_of_a_page_keeps_its_meaning() {
    let (entries, view) = open(link::unpack(&frozen_link())).unwrap();
    let page = fixture("workspace/v1.page.html");
    assert_eq!(open(page::unpack(page::embedded(&page).unwrap())).unwrap(), (entries.clone(), view.clone()));
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| &*entry.name)), ["Old.json", "New.json", "broken.json"]);
    let note = |label: Option<&str>, mark| Note { label: label.map(Into::into), mark: Some(mark) };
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
        sort: Some(Sort { by: SortBy::Field(clreport_shared::fleet::Field::ComputeUnits), descending: true }),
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
    assert_eq!(Link::parse("https://a/#share=xy"), Some(Link::Shared("xy")));
    assert_eq!(Link::parse("#url=https://a/b?c&d&url=e"), Some(Link::Remote(vec!["https://a/b?c&d", "e"])));
    assert_eq!(Link::parse("https://a/#section"), None);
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
