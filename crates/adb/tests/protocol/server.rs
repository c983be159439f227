use std::rc::Rc;

use futures::future::LocalBoxFuture;
use tapwire_adb::{
    ByteStream, Error, ErrorKind, Result,
    server::{Dial, Server},
    shell,
};

use crate::peer::{Canned, run};

const READY: &str =
    "R58M      device usb:1-4 product:a52 model:SM_A525F device:a52 transport_id:3\n";

impl Dial for Canned {
    fn dial(&self) -> LocalBoxFuture<'_, Result<Box<dyn ByteStream>>> {
        Box::pin(async { self.next_stream().ok_or(Error::new(ErrorKind::NoServer, "Gone.")) })
    }
}

pub fn counted(status: &str, text: &str) -> String {
    format!("{status}{:04x}{text}", text.len())
}

/// A server that gives one answer on each connection.
pub fn server(answers: &[&str]) -> (Server, Rc<Canned>) {
    let add = |all: Canned, answer: &&str| all.then(answer.as_bytes(), 11);
    let canned = Rc::new(answers.iter().fold(Canned::default(), add));
    (Server::new(canned.clone()), canned)
}

/// Runs a command on a phone that is ready at first.
fn exec(then: &[&str]) -> (Result<Vec<u8>>, String) {
    let ready = counted("OKAY", READY);
    let (server, canned) = server(&[&[&*ready, &ready], then].concat());
    let result = run(async { shell::exec(&server.phone(None).await?, "echo é").await });
    (result, String::from_utf8(canned.written.take()).unwrap())
}

#[test]
fn the_list_is_read_with_spaces_in_serials_and_states() {
    let list = format!(
        "{READY}\r\nadb-X1 (2)._adb-tls-connect._tcp device model:Pixel_8 transport_id:4\r\n\
         0123   no permissions (missing udev rules? user is in the plugdev group); see [x] usb:1-2\n\
         emulator-5554\toffline\nlab:5555 napping\n"
    );
    let entries = run(server(&[&counted("OKAY", &list)]).0.devices()).unwrap();
    let read: Vec<_> =
        entries.iter().map(|e| (&*e.serial, &*e.state, e.model.as_deref())).collect();
    let expected = [
        ("R58M", "device", Some("SM_A525F")),
        ("adb-X1 (2)._adb-tls-connect._tcp", "device", Some("Pixel_8")),
        ("0123", "no permissions", None),
        ("emulator-5554", "offline", None),
        ("lab:5555", "napping", None),
    ];
    assert_eq!(read, expected);
}

#[test]
fn a_phone_is_picked_or_the_cause_is_named() {
    let two = "A device\nB unauthorized\n";
    for (list, serial, expected) in [
        (READY, None, Ok("R58M")),
        (READY, Some(""), Ok("R58M")),
        (two, Some(" A\r\n"), Ok("A")),
        (two, None, Err(ErrorKind::SeveralDevices)),
        (two, Some("B"), Err(ErrorKind::Unauthorized)),
        (two, Some("C"), Err(ErrorKind::NoDevice)),
        ("", None, Err(ErrorKind::NoDevice)),
        ("A authorizing", None, Err(ErrorKind::Unauthorized)),
        ("A offline", None, Err(ErrorKind::Offline)),
        ("A connecting", None, Err(ErrorKind::Offline)),
        ("A recovery", None, Err(ErrorKind::NotBooted)),
        ("A no permissions (udev)", None, Err(ErrorKind::AccessDenied)),
    ] {
        let phone = run(server(&[&counted("OKAY", list)]).0.phone(serial));
        assert_eq!(phone.as_ref().map(|p| p.serial()).map_err(|e| e.kind), expected, "{list}");
    }
}

#[test]
fn each_failure_of_the_server_has_its_kind() {
    let fail = |text| counted("FAIL", text);
    for (answer, kind) in [
        (fail("device 'X' not found"), ErrorKind::NoDevice),
        (fail("no devices/emulators found"), ErrorKind::NoDevice),
        (fail("more than one device/emulator"), ErrorKind::SeveralDevices),
        (fail("device unauthorized.\nThis adb server's keys"), ErrorKind::Unauthorized),
        (fail("device offline"), ErrorKind::Offline),
        (fail("insufficient permissions for device"), ErrorKind::AccessDenied),
        (fail("unknown host service"), ErrorKind::Server),
        ("OK".into(), ErrorKind::Server),
        ("HTTP/1.1 400 Bad Request".into(), ErrorKind::NoServer),
    ] {
        assert_eq!(run(server(&[&answer]).0.devices()).unwrap_err().kind, kind, "{answer}");
    }
}

#[test]
fn exec_is_complete_if_the_phone_is_still_there() {
    let (output, requests) = exec(&["OKAYOKAYthe output", &counted("OKAY", READY)]);
    assert_eq!(output.unwrap(), b"the output");
    assert!(requests.contains("0013host:transport:R58M000cexec:echo é000ehost:devices-l"));
}

#[test]
fn an_unplug_is_not_taken_for_the_end_of_the_output() {
    for list in ["", "R58M offline transport_id:3", "R58M device transport_id:4"] {
        let (output, _) = exec(&["OKAYOKAYthe out", &counted("OKAY", list)]);
        assert_eq!(output.unwrap_err().kind, ErrorKind::Disconnected, "{list}");
    }
    assert_eq!(exec(&["OKAYOKAYthe out"]).0.unwrap_err().kind, ErrorKind::NoServer);
}

#[test]
fn a_refusal_is_told_from_an_unplug() {
    for (list, kind) in [(READY, ErrorKind::Refused), ("", ErrorKind::Disconnected)] {
        let (output, _) = exec(&["OKAYFAIL0006closed", &counted("OKAY", list)]);
        assert_eq!(output.unwrap_err().kind, kind);
    }
}
