//! Two of the browser's tabs on one workspace.

use clreport_browser_tests::*;

use crate::{controls, old_and_new, plain};

const MARKS: &str = ".controls [aria-pressed=true]";

/// The second tab is left in front.
fn two_tabs(browser: &Browser, address: &str, files: &[File]) -> [Window; 2] {
    browser.visit(address);
    if !files.is_empty() {
        browser.pick(files);
    }
    let windows = [browser.window(), browser.new_window()];
    browser.visit(address);
    windows
}

fn edits_survive_the_other_tab(browser: &Browser, address: &str) {
    let [a, b] = two_tabs(browser, address, &old_and_new());
    browser.click_in(&controls(1), "Rename");
    browser.fill("Name", &format!("Before{}", keys::ENTER));
    browser.click_in(&controls(2), "fails");
    browser.tab("Requirements");
    browser.fill("Requirements", "cl_khr_fp64");
    browser.settle();

    browser.switch_to(&a);
    browser.see_columns(&["Before", "New"]);
    browser.tab("Devices");
    browser.reload();
    browser.see_devices(&["Before", "New"]);
    browser.tab("Compare");
    browser.see_all(MARKS, &["fails"]);
    browser.settle();

    browser.switch_to(&b);
    browser.reload();
    browser.see_all(".editor textarea", &["cl_khr_fp64"]);
}

#[test]
fn edits_survive_the_other_tab_and_each_keeps_its_place_in_chromium() {
    edits_survive_the_other_tab(&Browser::chromium(), &page_address());
}

#[test]
fn edits_survive_the_other_tab_and_each_keeps_its_place_in_firefox() {
    edits_survive_the_other_tab(&Browser::firefox(), &page_address());
}

fn clearing_is_undone_for_both(browser: &Browser) {
    let server = Server::of_site("/");
    let [a, b] = two_tabs(browser, &server.address("/"), &[plain("A")]);
    browser.pick(&[plain("B")]);
    browser.switch_to(&a);
    browser.see("footer", "2 reports");
    browser.click("Clear all");
    browser.settle();
    browser.switch_to(&b);
    browser.see(".toast", "Another tab removed 2 reports");
    browser.see_count(".welcome", 1);
    browser.switch_to(&a);
    browser.undo();
    browser.reload();
    browser.see_columns(&["A", "B"]);
    browser.switch_to(&b);
    browser.see_columns(&["A", "B"]);
}

#[test]
fn clearing_is_undone_for_both_tabs_in_chromium() {
    clearing_is_undone_for_both(&Browser::chromium());
}

#[test]
fn clearing_is_undone_for_both_tabs_in_firefox() {
    clearing_is_undone_for_both(&Browser::firefox());
}

#[test]
fn a_tab_that_has_heard_nothing_clears_nothing() {
    let browser = Browser::chromium();
    browser.run_before_pages(
        "BroadcastChannel.prototype.addEventListener = () => {}; \
         addEventListener('focus', (event) => event.stopImmediatePropagation())",
    );
    let [deaf, _] = two_tabs(&browser, &page_address(), &[("bad.txt".into(), b"?\n".into())]);
    browser.pick(&[plain("Kept")]);
    browser.switch_to(&deaf);
    browser.see_count(".welcome", 1);
    browser.click("Clear all");
    browser.see_columns(&["Kept"]);
    browser.reload();
    browser.see_columns(&["Kept"]);
}

#[test]
fn clearing_leaves_what_was_added_to_a_saved_page() {
    let browser = Browser::with(&[plain("Saved")]);
    browser.click("Share");
    browser.click("Save as one page");
    let (own, page) = (browser.window(), browser.new_window());
    browser.visit(&format!("file://{}", browser.downloaded("clreport-workspace.html").display()));
    browser.pick(&[plain("Added")]);
    browser.switch_to(&own);
    browser.click("Clear all");
    browser.settle();
    browser.switch_to(&page);
    browser.reload();
    browser.see_columns(&["Saved", "Added"]);
}

/// The viewer's own tests interleave single transactions; this one shows that the browser's part holds up too.
/// Each tab edits its own two columns, and neither waits for the other.
#[test]
fn no_edit_is_lost_in_a_random_interleaving() {
    let browser = Browser::chromium();
    let mut names = ["A", "B", "C", "D"].map(String::from);
    let mut marks = [None; 4];
    let windows = two_tabs(&browser, &page_address(), &names.each_ref().map(|name| plain(name)));
    let mut random = fastrand::Rng::with_seed(11);
    for turn in 0..30 {
        let column = random.usize(0..4);
        browser.switch_to(&windows[column % 2]);
        match random.u8(0..6) {
            0 => {
                browser.tab("Coverage");
                browser.tab("Compare");
            }
            1 => browser.reload(),
            2 => {
                names[column] = format!("N{turn}");
                browser.click_in(&controls(column + 1), "Rename");
                browser.see_count("dialog input:focus", 1);
                browser.press(&format!("N{turn}{}", keys::ENTER));
            }
            _ => {
                let mark = random.choice(["works", "fails"]);
                browser.click_in(&controls(column + 1), mark.unwrap());
                marks[column] = if marks[column] == mark { None } else { mark };
            }
        }
    }
    let check = || {
        browser.see_columns(&names.each_ref().map(String::as_str));
        for (column, mark) in (1..).zip(marks) {
            browser.see_all(&format!("{} [aria-pressed=true]", controls(column)), mark.as_slice());
        }
    };
    for window in &windows {
        browser.switch_to(window);
        check();
        browser.reload();
        check();
    }
}
