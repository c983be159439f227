use tapwire_android::ErrorKind;

use crate::phone::{Phone, answering, now, prints};

const XML: &str = r#"<?xml version='1.0'?><hierarchy><node text="ERROR: could not get idle state. Killed"/></hierarchy>"#;

#[test]
fn the_tree_is_cut_out_and_its_words_are_not_taken_for_errors() {
    let output =
        format!("java.io.FileNotFoundException: theme\nUI hierchary dumped to: f\n{XML}\n");
    let (android, phone) = Phone::connect(34, "Acme", move |_| prints(&output));
    assert_eq!(now(android.dump()).unwrap(), XML.as_bytes());
    // On a pty, so that it dies with its stream, and with no earlier file to read.
    assert!(phone.services()[0].starts_with("exec:rm -f "));
}

#[test]
fn r12_failures_are_told_apart_and_never_yield_an_earlier_tree() {
    for (output, kind) in [
        (format!("ERROR: could not get idle state.\n{XML}"), ErrorKind::DumpNotIdle),
        (format!("ERROR: null root node returned by a bridge.\n{XML}"), ErrorKind::DumpFailed),
        ("Killed \n".into(), ErrorKind::DumpBusy),
        ("IllegalStateException: Service@1 already registered!".into(), ErrorKind::DumpBusy),
        ("UI hierchary dumped to: f\ncat: f: No such file".into(), ErrorKind::DumpFailed),
        (XML[..XML.len() - 1].into(), ErrorKind::DumpFailed),
        (String::new(), ErrorKind::DumpFailed),
    ] {
        assert_eq!(now(answering(prints(&output)).dump()).unwrap_err().kind, kind, "{output}");
    }
}
