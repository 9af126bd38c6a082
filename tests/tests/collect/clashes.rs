//! Drivers that work alone and crash together.

use clreport_tests::{Call, Effect, FakeDriver, Fault, Machine};
use shared::report::Report;

use crate::{assert_whole, collect, driver};

fn clash_in(call: Call) -> Report {
    let fault = Fault { beside: Some("libsecond.so".into()), ..Fault::new(call, Effect::Abort) };
    let machine = Machine::new().fake(FakeDriver::gpu("second")).fake(FakeDriver::gpu("bystander"));
    let report = collect(&machine.fake(FakeDriver::gpu("first").with(fault)), &[]);
    for name in ["first", "second", "bystander"] {
        assert_whole(&report, name);
    }
    report
}

#[test]
fn a_clash_while_listing_names_the_pair() {
    let report = clash_in(Call::clIcdGetPlatformIDsKHR);
    let [incident] = &report.incidents[..] else { panic!("{:#?}", report.incidents) };
    assert_eq!(
        (&incident.driver, incident.call.to_string().as_str(), incident.only_together),
        (&None, "clGetPlatformIDs", true)
    );
    assert_eq!(incident.clashing, ["first", "second"].map(|name| driver(&report, name).library.clone()));
    assert!(report.drivers.unwrap().iter().all(|driver| driver.only_alone));
}

#[test]
fn a_crash_while_listing_that_does_not_come_again_is_no_clash() {
    let machine = Machine::new();
    let fault = Fault::new(Call::clIcdGetPlatformIDsKHR, Effect::CrashOnce(machine.path("crashed")));
    let report = collect(&machine.fake(FakeDriver::gpu("first").with(fault)), &[]);
    assert_whole(&report, "first");
    let [incident] = &report.incidents[..] else { panic!("{:#?}", report.incidents) };
    assert!(!incident.only_together && !driver(&report, "first").only_alone, "{incident:?}");
}

#[test]
fn a_clash_in_the_compiler_is_told_from_a_fault_of_the_driver() {
    let report = clash_in(Call::clBuildProgram);
    let [incident] = &report.incidents[..] else { panic!("{:#?}", report.incidents) };
    assert_eq!((incident.call.to_string().as_str(), incident.only_together), ("clBuildProgram", true));
    assert_eq!(incident.driver.as_ref(), Some(&driver(&report, "first").library));
}

#[test]
fn a_clash_at_exit_blames_no_single_driver() {
    let report = clash_in(Call::Exit);
    let [incident] = &report.incidents[..] else { panic!("{:#?}", report.incidents) };
    assert_eq!((&incident.driver, incident.call.to_string().as_str(), incident.only_together), (&None, "exit", true));
}
