use tapwire_android::{Android, Component, ErrorKind};

use crate::phone::{Answer, Phone, answering, complains, now, prints};

fn notes() -> Component {
    Component::parse("org.notes/.Main$Tab").unwrap()
}

#[test]
fn properties_fall_back_and_may_span_lines() {
    let text = "[a.history]: [one\r\ntwo]\r\n[persist.sys.locale]: []\r\n[ro.boot.serialno]: [S1]\r\n\
        [ro.build.version.sdk]: [25]\r\n[ro.product.locale]: [fr-FR]\r\n[ro.product.model]: [X [5G]]";
    let android = now(Android::connect(Phone::new(move |_| prints(text)))).unwrap();
    let info = android.info();
    assert_eq!((info.sdk, &*info.serial, &*info.locale), (25, "S1", "fr-FR"));
    assert_eq!(info.model, "X [5G]");
    assert_eq!(android.properties()["a.history"], "one\ntwo");

    let not_android = Phone::new(|_| complains("sh: getprop: not found", 127));
    let error = now(Android::connect(not_android)).err().unwrap();
    assert!(error.kind == ErrorKind::Unreadable && error.message.contains("getprop: not found"));
}

#[test]
fn r18_apps_come_from_the_phone_for_the_current_user() {
    let (android, _) = Phone::connect(34, "samsung", |line| match line {
        "am get-current-user" => prints("10\n"),
        "cmd package list packages --user 10" => prints("package:org.notes\npackage:android\n"),
        _ => prints("WARNING: linker: /system/lib/a.so\norg.notes/.Main$Tab\n"),
    });
    assert_eq!(now(android.packages()).unwrap(), ["org.notes", "android"]);
    assert_eq!(now(android.launchable_apps()).unwrap(), [notes()]);
    assert_eq!(now(answering(prints("No activities found")).launchable_apps()).unwrap(), []);

    let booting = answering(complains("cmd: Can't find service: package", 20));
    assert_eq!(now(booting.launchable_apps()).unwrap_err().kind, ErrorKind::Unreadable);
    assert_eq!(now(booting.packages()).unwrap_err().kind, ErrorKind::Unreadable);
}

#[test]
fn a_launch_fails_by_its_words_and_a_warning_is_success() {
    let launch = |answer| now(answering(answer).launch(&notes()));
    assert_eq!(launch(complains("Warning: Activity not started, brought to the front", 0)), Ok(()));
    for (answer, quoted) in [
        (complains("Error type 3\nError: Activity class {a/b} does not exist.", 0), "not exist"),
        (prints("Security exception: Permission Denial: not exported"), "not exported"),
        (complains("cmd: Can't find service: activity", 20), "find service"),
    ] {
        let error = launch(answer).unwrap_err();
        assert!(error.kind == ErrorKind::LaunchFailed && error.message.contains(quoted), "{error}");
    }
}

#[test]
fn names_and_urls_are_single_words() {
    let (android, phone) = Phone::connect(34, "Acme", |_| Answer::default());
    now(android.launch(&notes())).unwrap();
    now(android.open_url(" HTTPS://a.example/Q?x=1&y='2'\r\n")).unwrap();
    let lines = phone.lines();
    assert!(lines.iter().all(|line| line.starts_with("am start --user current ")));
    assert!(lines[0].ends_with(" -n 'org.notes/org.notes.Main$Tab'"));
    assert!(lines[1].ends_with(r" -d 'https://a.example/Q?x=1&y='\''2'\'''"));

    for url in ["", "a.example", "https://a\nError: b"] {
        assert_eq!(now(android.open_url(url)).unwrap_err().kind, ErrorKind::InvalidArgument);
    }
    assert!(phone.lines().is_empty());
}

#[test]
fn a_url_without_an_app_is_named_so_and_its_echo_is_no_error() {
    let open = |answer| now(answering(answer).open_url("x:Error"));
    assert_eq!(open(prints("Starting: Intent { dat=x:Error: java.lang.Exception }")), Ok(()));
    let unresolved = complains("Error: Activity not started, unable to resolve Intent { }", 0);
    assert_eq!(open(unresolved).unwrap_err().kind, ErrorKind::NoUrlHandler);
}
