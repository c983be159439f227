//! Labels: from the package manager's long form, through `unzip`, out of resource tables.

use std::{env, path::Path, process::Command};

use proptest::{collection::vec, prelude::*};
use tapwire_android::{ErrorKind, Label, resource_string};

use crate::phone::{Phone, answering, complains, now, prints, seeded};

const STRING: u32 = 3;
const REFERENCE: u32 = 1;
/// The second entry of the first type. The first has no value.
const ID: u32 = 0x7f01_0001;

#[derive(Clone, Copy, Debug, Default)]
struct Form {
    /// 0 for plain offsets, 1 for sparse ones, 2 for those of 16 bits.
    index: u32,
    compact: bool,
    utf16: bool,
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(kind: u32, header: &[u8], body: &[u8]) -> Vec<u8> {
    let size = 8 + header.len() as u32;
    [&words(&[kind | size << 16, size + body.len() as u32]), header, body].concat()
}

/// A table with, for each locale, the values of `ID` and the id after it. `@` refers to that one.
fn table(form: Form, locales: &[(&[u8], [&str; 2])]) -> Vec<u8> {
    let (mut offsets, mut strings, mut types) = (vec![], vec![], vec![]);
    for (locale, texts) in locales {
        let mut entries = vec![];
        for text in texts {
            let place = offsets.len() as u32;
            let (kind, data) = if *text == "@" { (REFERENCE, ID + 1) } else { (STRING, place) };
            entries.extend(match form.compact {
                true => vec![kind << 24 | 8 << 16, data],
                false => vec![8, 0, kind << 24 | 8, data],
            });
            offsets.push(strings.len() as u32);
            let units: Vec<_> = text.encode_utf16().collect();
            if form.utf16 {
                strings.extend(
                    [units.len() as u16].iter().chain(&units).flat_map(|u| u.to_le_bytes()),
                );
            } else {
                let length = |n: usize| [0x80 | (n >> 8) as u8, n as u8];
                strings
                    .extend([&length(units.len()), &length(text.len()), text.as_bytes()].concat());
            }
        }
        let second = entries.len() as u32 / 2;
        let (count, index) = match form.index {
            0 => (3, vec![u32::MAX, 0, second * 4]),
            1 => (2, vec![1, second << 16 | 2]),
            _ => (3, vec![0xffff, second]),
        };
        let start = 84 + 4 * index.len() as u32;
        let mut header = words(&[1 | form.index << 8, count, start, 64, 0]);
        header.extend(*locale);
        header.resize(76, 0);
        types.extend(chunk(0x0201, &header, &words(&[index, entries].concat())));
    }
    let count = offsets.len() as u32;
    let header = words(&[count, 0, u32::from(!form.utf16) << 8, 28 + 4 * count, 0]);
    let pool = chunk(0x0001, &header, &[words(&offsets), strings].concat());
    chunk(0x0002, &words(&[1]), &[pool, chunk(0x0200, &words(&[0x7f]), &types)].concat())
}

fn forms() -> impl Iterator<Item = Form> {
    (0..12).map(|n| Form { index: n % 3, compact: n / 3 % 2 == 1, utf16: n >= 6 })
}

#[test]
fn every_form_of_table_gives_its_strings_and_follows_references() {
    let long = "長".repeat(90);
    for form in forms() {
        let tables = [table(form, &[(b"", ["@", "Maps 🗺"]), (b"ja", [&long, "@"])])];
        let read = |id, locale| resource_string(&tables, id, locale);
        assert_eq!(read(ID, "en-US").unwrap(), "Maps 🗺", "{form:?}");
        assert_eq!(read(ID, "ja-JP").unwrap(), long, "{form:?}");
        // A reference to itself, an entry with no value, one past the end, and another package.
        for id in [ID + 1, ID - 1, ID + 2, 0x0101_0001] {
            assert_eq!(read(id, "ja"), None, "{form:?} {id:x}");
        }
    }
}

#[test]
fn a_locale_falls_back_within_its_language_and_script() {
    let names = ["", "zhCN", "zhTW", "pt", "ptPT", "enGB", "enXA", "iw", "frCA"];
    let mut locales: Vec<_> = names.map(|name| (name.as_bytes(), [name, ""])).into();
    locales.push((&[0xad, 0x05], ["fil", ""]));
    let tables = [table(Form::default(), &locales)];
    for (locale, shown) in [
        ("zh-Hans-CN", "zhCN"),
        ("zh-Hans-HK", "zhCN"),
        ("zh-HK", "zhTW"),
        ("pt-BR", "pt"),
        ("pt-PT-u-mu-celsius", "ptPT"),
        ("en-US", ""),
        ("en-AU", "enGB"),
        ("he-IL", "iw"),
        ("fil-PH", "fil"),
        ("fr-FR", "frCA"),
        ("de-DE", ""),
        ("", ""),
    ] {
        assert_eq!(resource_string(&tables, ID, locale).unwrap(), shown, "{locale}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]
    #[test]
    fn a_damaged_table_invents_no_long_string(damage in vec(any::<(usize, u8)>(), 1..6), cut: usize) {
        for form in forms() {
            let mut bytes = table(form, &[(b"", ["@", "Maps"]), (b"de", ["Karten", ""])]);
            let size = bytes.len();
            prop_assert_eq!(resource_string(&[bytes[..cut % size].into()], ID, "de"), None);
            damage.iter().for_each(|(at, byte)| bytes[at % size] = *byte);
            let read = resource_string(&[bytes], ID, "de").unwrap_or_default();
            prop_assert!(read.chars().count() < size);
        }
    }
}

#[test]
fn the_activitys_label_comes_before_the_apps_and_a_filters_is_left_out() {
    let activity = |name: &str, own: &str, apps: &str| {
        format!(
            "  Activity #0:\r\n    labelRes=0x7f000009 nonLocalizedLabel=null icon=0x0\r\n    \
             ActivityInfo:\r\n      name=a.b.{name}\r\n      packageName=a.b\r\n      {own}\r\n      \
             ApplicationInfo:\r\n        name=a.b.App\r\n        {apps}\r\n        \
             sourceDir=/data/app/~~x==/base.apk\r\n        splitSourceDirs=[/s/1.apk, /s/2.apk]\r\n"
        )
    };
    let line = |id, text| format!("labelRes=0x{id} nonLocalizedLabel={text} icon=0x1 banner=0x0");
    let text = activity("Bare", "", "")
        + &activity("Own", &line("7f010002", "null"), &line("0", "App"))
        + &activity("Shared", &line("0", "null"), &line("0", "Ta\u{ad}schen\u{a0}lampe"));
    let icons = now(answering(prints(text)).icons()).unwrap();
    let labels: Vec<_> = icons.iter().map(|icon| icon.label.clone()).collect();
    let shared = Label::Text("Taschen lampe".into());
    assert_eq!(labels, [None, Some(Label::Resource(0x7f01_0002)), Some(shared)]);
    assert_eq!(icons[1].component.to_string(), "a.b/a.b.Own");
    assert_eq!(icons[1].apks, ["/data/app/~~x==/base.apk", "/s/1.apk", "/s/2.apk"]);

    let short = now(answering(prints("a.b/.Main\n")).icons()).unwrap();
    assert!(short[0].label.is_none() && short[0].component.package == "a.b");
}

#[test]
fn the_base_is_copied_only_when_the_languages_split_lacks_the_label() {
    let (android, phone) = Phone::connect(34, "Acme", |line| match line {
        "unzip -p '/a/base.apk' resources.arsc" => {
            prints(table(Form::default(), &[(b"", ["Maps", ""])]))
        }
        _ => prints(table(Form::default(), &[(b"zhCN", ["地图", ""])])),
    });
    let apks =
        ["base", "split_config.xxhdpi", "split_config.zh"].map(|apk| format!("/a/{apk}.apk"));
    for (locale, label, reads) in [("zh-CN", "地图", 1), ("zh-TW", "Maps", 2), ("de", "Maps", 1)]
    {
        assert_eq!(now(android.read_labels(&apks, &[ID], locale)).unwrap(), [Some(label.into())]);
        assert_eq!(phone.lines().len(), reads, "{locale}");
    }
    let old = answering(complains("sh: unzip: not found", 127));
    assert_eq!(now(old.read_labels(&apks, &[ID], "de")).unwrap_err().kind, ErrorKind::Unreadable);
}

/// Takes Debian's `aapt` and `android-framework-res`, or the APKs in `TAPWIRE_APKS`.
#[test]
fn real_apks_have_the_labels_that_aapt_reads() {
    let debians = "/usr/share/android-framework-res/framework-res.apk";
    for apk in env::var("TAPWIRE_APKS").unwrap_or(debians.into()).split(':') {
        let run =
            |program, args: &[&str]| Command::new(program).args(args).output().map(|o| o.stdout);
        let (true, Ok(badging)) = (Path::new(apk).exists(), run("aapt", &["dump", "badging", apk]))
        else {
            return eprintln!("skipped: aapt or {apk} is not installed");
        };
        let manifest = run("aapt", &["dump", "xmltree", apk, "AndroidManifest.xml"]).unwrap();
        let manifest = String::from_utf8(manifest).unwrap();
        let application = manifest.split_once("E: application").unwrap().1;
        let id = &application.split_once("label(0x01010001)=@0x").unwrap().1[..8];
        let id = u32::from_str_radix(id, 16).unwrap();
        let tables = [run("unzip", &["-p", apk, "resources.arsc"]).unwrap()];
        let badging = String::from_utf8(badging).unwrap();
        let labels =
            badging.lines().filter_map(|l| l.strip_prefix("application-label")?.split_once(":'"));
        let (read, expected): (Vec<_>, Vec<_>) = labels
            // For a bare `en`, which no phone is set to, aapt picks the pseudo-locale `en-XC`.
            .filter(|(locale, _)| *locale != "-en")
            .map(|(locale, label)| {
                let read = resource_string(&tables, id, locale.trim_start_matches('-'));
                ((locale, read), (locale, label.strip_suffix('\'').map(String::from)))
            })
            .unzip();
        eprintln!("{apk}: {} locales", read.len());
        let differing: Vec<_> = read.iter().zip(&expected).filter(|(a, b)| a != b).collect();
        assert!(!read.is_empty() && differing.is_empty(), "{differing:#?}");
    }
}
