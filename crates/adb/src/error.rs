//! What can go wrong between the computer and the phone, and what cures it.

/// The result of an ADB operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the link or of a service.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What to act on.
    pub kind: ErrorKind,
    /// What happened, as a sentence.
    pub message: String,
}

/// The causes that have different cures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The phone was unplugged, or the link broke.
    Disconnected,
    /// The phone does not offer the service.
    Refused,
    /// The other side broke the protocol.
    Protocol,
    /// A stream was closed before its proper end.
    CutOff,
    /// A command, a path or an output is past its size limit.
    TooLarge,
    /// A command or a path cannot be sent as it is.
    BadRequest,
    /// The phone could not read or write a file.
    File,
    /// The phone stayed silent during the handshake.
    NoAnswer,
    /// The phone does not trust this computer.
    Unauthorized,
    /// The computer's key could not be made or used.
    BadKey,
    /// The phone is on wireless debugging, which demands TLS.
    NeedsTls,
    /// The phone is in recovery, the bootloader or the like.
    NotBooted,
    /// The browser has no WebUSB, or has it switched off.
    NoWebUsb,
    /// The page is served in a way that rules WebUSB out.
    InsecureOrigin,
    /// The chooser was closed with no phone picked.
    ChooserCancelled,
    /// The USB device has no ADB interface.
    DebuggingOff,
    /// Another program or tab holds the phone.
    Busy,
    /// The operating system keeps the phone from us.
    AccessDenied,
    /// The connection was closed from this side, or overtaken by another attempt.
    Interrupted,
    /// No adb server answers.
    NoServer,
    /// The adb server failed for a reason of its own.
    Server,
    /// The adb server has no such phone.
    NoDevice,
    /// The adb server has several phones that fit.
    SeveralDevices,
    /// The adb server knows the phone but cannot talk to it.
    Offline,
}

impl Error {
    /// An error of `kind`.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// A stable name for the kind, for programs and translations.
    pub fn code(&self) -> &'static str {
        match self.kind {
            ErrorKind::Disconnected => "disconnected",
            ErrorKind::Refused => "service_refused",
            ErrorKind::Protocol => "adb_protocol",
            ErrorKind::CutOff => "cut_off",
            ErrorKind::TooLarge => "too_large",
            ErrorKind::BadRequest => "bad_request",
            ErrorKind::File => "phone_file",
            ErrorKind::NoAnswer => "no_answer",
            ErrorKind::Unauthorized => "unauthorized",
            ErrorKind::BadKey => "bad_key",
            ErrorKind::NeedsTls => "needs_tls",
            ErrorKind::NotBooted => "not_booted",
            ErrorKind::NoWebUsb => "no_webusb",
            ErrorKind::InsecureOrigin => "insecure_origin",
            ErrorKind::ChooserCancelled => "chooser_cancelled",
            ErrorKind::DebuggingOff => "debugging_off",
            ErrorKind::Busy => "busy",
            ErrorKind::AccessDenied => "access_denied",
            ErrorKind::Interrupted => "interrupted",
            ErrorKind::NoServer => "no_adb_server",
            ErrorKind::Server => "adb_server",
            ErrorKind::NoDevice => "no_device",
            ErrorKind::SeveralDevices => "several_devices",
            ErrorKind::Offline => "offline",
        }
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &'static str {
        match self.kind {
            ErrorKind::Disconnected => "Check the cable and plug the phone in again.",
            ErrorKind::Refused => "Tapwire needs Android 7 or later, started normally.",
            ErrorKind::Protocol => "Unplug the phone and plug it in again.",
            ErrorKind::CutOff => "Try again.",
            ErrorKind::TooLarge => "Send or ask for less at a time.",
            ErrorKind::BadRequest => "Remove the NUL character.",
            ErrorKind::File => "Check the path, its permissions and the free space on the phone.",
            ErrorKind::NoAnswer => {
                "Unlock the phone, switch USB debugging off and on, and plug it in again."
            }
            ErrorKind::Unauthorized => {
                "Unlock the phone and accept \"Allow USB debugging?\". If it does not ask, plug \
                 it in again."
            }
            ErrorKind::BadKey => "Reload the page, or try an up-to-date Chrome or Edge.",
            ErrorKind::NeedsTls => {
                "Use a USB cable, or pair with `adb pair` and go through the adb server."
            }
            ErrorKind::NotBooted => "Restart the phone into Android.",
            ErrorKind::NoWebUsb => {
                "Open this page in a tab of its own in Chrome, Edge or another Chromium \
                 browser."
            }
            ErrorKind::InsecureOrigin => "Open this page over HTTPS or on localhost.",
            ErrorKind::ChooserCancelled => {
                "Connect again and pick the phone. If the list is empty, switch on USB \
                 debugging in Developer options and use a cable that carries data."
            }
            ErrorKind::DebuggingOff => {
                "Switch on USB debugging in Developer options, then connect again."
            }
            ErrorKind::Busy => {
                "Run `adb kill-server`, close Android Studio and other tabs that use the phone, \
                 then connect again."
            }
            ErrorKind::AccessDenied => {
                "On Linux, add a udev rule for the phone (for Snap Chromium, also run `snap \
                 connect chromium:raw-usb`). On Windows, run `adb kill-server` and check that \
                 the phone uses the WinUSB driver."
            }
            ErrorKind::Interrupted => "Connect again.",
            ErrorKind::NoServer => "Install Android's platform tools and run `adb start-server`.",
            ErrorKind::Server => "Run `adb kill-server`, then `adb start-server`.",
            ErrorKind::NoDevice => {
                "Plug the phone in, switch on USB debugging, and check that `adb devices` lists \
                 it."
            }
            ErrorKind::SeveralDevices => {
                "Pick one with --serial or ANDROID_SERIAL, or unplug the others."
            }
            ErrorKind::Offline => {
                "Wait a moment. If it stays offline, run `adb reconnect offline` or plug it in \
                 again."
            }
        }
    }

    pub(crate) fn unplugged() -> Self {
        Self::new(ErrorKind::Disconnected, "The phone was disconnected.")
    }

    /// Names only the service's kind: its arguments can hold typed text.
    pub(crate) fn refused(service: &str) -> Self {
        let name = service.split(':').next().unwrap_or_default();
        Self::new(ErrorKind::Refused, format!("The phone refused the service \"{name}\"."))
    }
}

/// Checks a command or path. The phone would stop reading at a NUL and act on the part before it.
pub(crate) fn check_sendable(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() > limit {
        let message = format!("The {what} is {} bytes long; the limit is {limit}.", text.len());
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    if text.contains('\0') {
        return Err(Error::new(ErrorKind::BadRequest, format!("The {what} has a NUL in it.")));
    }
    Ok(())
}
