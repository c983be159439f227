//! Where to get ADB Keyboard, which types any character. It is GPL-2.0, so it is not bundled.

use crate::{Info, Origin, PinnedFile, Problem};

/// Its releases, for a phone that [`DOWNLOAD`] does not suit.
pub const RELEASES_URL: &str = "https://github.com/senzhk/ADBKeyBoard/releases";

/// The build in its author's repository, at an address that a page may fetch.
pub const DOWNLOAD: PinnedFile = PinnedFile {
    name: "ADBKeyboard.apk",
    url: "https://raw.githubusercontent.com/senzhk/ADBKeyBoard/4b513f3313b8392b316b37e9c08b0be2def79dda/ADBKeyboard.apk",
    bytes: 17_374,
    sha256: "e698adea5633135a067b038f9a0cf41baa4de09888713a81593fb2b9682cdc59",
    mismatch: (
        Origin::Setup,
        "keyboard_download_damaged",
        "Try again, or get the APK from its releases and install that file.",
    ),
};

const ANDROID_16: u32 = 36;

/// Whether [`DOWNLOAD`] works on this phone.
pub fn download_suits(phone: &Info) -> Result<(), Problem> {
    if phone.sdk < ANDROID_16 {
        return Ok(());
    }
    Err(Problem::new(
        Origin::Setup,
        "keyboard_needs_file",
        format!("Android {} needs ADB Keyboard 2.5 or later, from {RELEASES_URL}.", phone.release),
        "Download the APK there, and install that file.",
    ))
}
