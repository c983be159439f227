//! The adb server's list of phones, and choosing from it.

use crate::{Error, ErrorKind, Result};

const READY: &str = "device";

/// The states in which a phone is of no use, each with its kind of error.
const NOT_READY: [(&str, ErrorKind, &str); 10] = [
    ("unauthorized", ErrorKind::Unauthorized, "has not allowed this computer"),
    ("authorizing", ErrorKind::Unauthorized, "is still checking this computer's key"),
    ("no permissions", ErrorKind::AccessDenied, "may not be opened by this user"),
    ("offline", ErrorKind::Offline, "is offline"),
    ("connecting", ErrorKind::Offline, "is still connecting"),
    ("detached", ErrorKind::Offline, "is detached from the adb server"),
    ("recovery", ErrorKind::NotBooted, "is in recovery mode"),
    ("rescue", ErrorKind::NotBooted, "is in rescue mode"),
    ("sideload", ErrorKind::NotBooted, "is in sideload mode"),
    ("bootloader", ErrorKind::NotBooted, "is in its bootloader"),
];

/// One line of `adb devices -l`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeviceEntry {
    /// The name that picks it.
    pub serial: String,
    /// `device` when it is ready; else `unauthorized`, `offline`, `no permissions` and so on.
    pub state: String,
    /// Its model, with `_` for all but letters and digits. Known only once it is ready.
    pub model: Option<String>,
    /// The server's number for this plugging-in of it.
    pub transport_id: Option<u64>,
}

pub(super) fn parse(list: &str) -> Vec<DeviceEntry> {
    list.lines().filter_map(|line| parse_line(line.trim())).collect()
}

/// A serial can hold spaces (`adb-X (2)._adb-tls-connect._tcp`), so it runs up to the state.
fn parse_line(line: &str) -> Option<DeviceEntry> {
    let state_at = |index: usize| {
        let rest = &line[index + 1..];
        let mut states = NOT_READY.iter().map(|(state, ..)| *state).chain([READY]);
        let state = states.find(|state| {
            rest.strip_prefix(state).is_some_and(|tail| tail.is_empty() || tail.starts_with(' '))
        })?;
        Some((&line[..index], state))
    };
    let mut words = line.split_whitespace();
    let known = line.match_indices([' ', '\t']).find_map(|(index, _)| state_at(index));
    let (serial, state) = known.or_else(|| words.next().zip(words.next()))?;
    let field = |name| line.split_whitespace().find_map(|word| word.strip_prefix(name));
    Some(DeviceEntry {
        serial: serial.trim_end().into(),
        state: state.into(),
        model: field("model:").map(String::from),
        transport_id: field("transport_id:").and_then(|id| id.parse().ok()),
    })
}

/// With no serial, a phone that is not ready counts too: it may be the one that is meant.
pub(super) fn pick(mut entries: Vec<DeviceEntry>, serial: Option<&str>) -> Result<DeviceEntry> {
    let serial = serial.map(str::trim).filter(|serial| !serial.is_empty());
    let all = entries.iter().map(|entry| entry.serial.as_str()).collect::<Vec<_>>().join(", ");
    entries.retain(|entry| serial.is_none_or(|serial| entry.serial == serial));
    let (kind, message) = match (entries.as_slice(), serial) {
        ([entry], _) if entry.state == READY => return Ok(entry.clone()),
        ([DeviceEntry { serial, state, .. }], _) => {
            match NOT_READY.iter().find(|(known, ..)| known == state) {
                Some((_, kind, cause)) => (*kind, format!("The phone {serial} {cause}.")),
                None => (ErrorKind::Offline, format!("The phone {serial} is in state {state}.")),
            }
        }
        ([], Some(serial)) if !all.is_empty() => {
            (ErrorKind::NoDevice, format!("The adb server has no phone {serial}, only {all}."))
        }
        ([], _) => (ErrorKind::NoDevice, "The adb server has no phone.".into()),
        _ => (ErrorKind::SeveralDevices, format!("The adb server has several phones: {all}.")),
    };
    Err(Error::new(kind, message))
}
