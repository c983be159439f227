//! `ime` and `dumpsys input_method`: the keyboards, and the field that one is attached to.

use crate::{Android, Command, Component, Error, ErrorKind, Result};

/// Where the field is described: by the keyboard, and by the app before and from Android 14.
/// The same lines elsewhere in the output are history.
const EDITOR_HEADINGS: [&str; 3] =
    ["mInputEditorInfo:", "mCurrentTextBoxAttribute:", "mCurrentEditorInfo:"];
const EDITOR_LINES: usize = 6;
const SERVICE_HEADING: &str = "Input method service state for ";

// From Android's `InputType` and `EditorInfo`.
const CLASS_MASK: u32 = 0xf;
const CLASS_TEXT: u32 = 1;
const MULTI_LINE: u32 = 0x2_0000;
const ACTION_MASK: u32 = 0xff;
const ACTION_NONE: u32 = 1;
const NO_ENTER_ACTION: u32 = 0x4000_0000;

/// The running keyboard, as it describes itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct InputMethod {
    /// The class of its service, once it has started to take input.
    pub service: Option<String>,
    /// Whether its view is up.
    pub shown: bool,
    /// The field that it types into, where the phone tells.
    pub editor: Option<Editor>,
}

/// What a field has told the keyboard about itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Editor {
    /// Whether it holds several lines.
    pub multi_line: bool,
    /// Whether Enter starts a new line in it, and does not submit or send.
    pub enter_breaks_line: bool,
    /// What it shows while it is empty.
    pub hint: Option<String>,
}

impl Android {
    /// The ids of the installed keyboards.
    pub async fn installed_keyboards(&self) -> Result<Vec<String>> {
        self.keyboards(Command::new("ime list -a -s")).await
    }

    /// The ids of the keyboards that can be selected.
    pub async fn enabled_keyboards(&self) -> Result<Vec<String>> {
        self.keyboards(Command::new("ime list -s")).await
    }

    /// The id of the selected keyboard.
    pub async fn selected_keyboard(&self) -> Result<Option<String>> {
        self.setting("secure/default_input_method").await
    }

    /// Allows or forbids selecting a keyboard.
    pub async fn enable_keyboard(&self, id: &str, enabled: bool) -> Result<()> {
        self.ime(Command::new(if enabled { "ime enable" } else { "ime disable" }).arg(id)).await
    }

    /// Selects an enabled keyboard. It returns before that one has started.
    pub async fn select_keyboard(&self, id: &str) -> Result<()> {
        self.ime(Command::new("ime set").arg(id)).await
    }

    /// The running keyboard and its field.
    pub async fn input_method(&self) -> Result<InputMethod> {
        Ok(parse(&self.run(Command::new("dumpsys input_method")).await?.text))
    }

    async fn keyboards(&self, list: Command) -> Result<Vec<String>> {
        let reply = self.run(list).await?;
        self.accepted(&reply, "list its keyboards")?;
        // `ime` takes an id only in the spelling that it prints.
        let ids = reply.text.lines().map(str::trim).filter(|id| Component::parse(id).is_some());
        Ok(ids.map(str::to_owned).collect())
    }

    async fn ime(&self, command: Command) -> Result<()> {
        let reply = self.run(command).await?;
        // Some versions exit 0 after this.
        if let Some(printed) = reply.text.lines().find(|line| line.contains("Unknown i")) {
            let what = "The phone does not know the keyboard";
            return Err(Error::quoting(ErrorKind::SettingRefused, what, printed)
                .cured_by("Check that the keyboard's app is installed and enabled."));
        }
        self.accepted(&reply, "change its keyboard")
    }
}

fn parse(text: &str) -> InputMethod {
    let (_, own) = text.split_once(SERVICE_HEADING).unwrap_or_default();
    let is_set = |key| word(own, key) == Some("true");
    let service = own.split(['@', ':']).next().filter(|_| is_set("mInputStarted="));
    InputMethod {
        service: service.map(str::to_owned),
        shown: is_set("mInputViewStarted="),
        editor: EDITOR_HEADINGS.iter().find_map(|heading| editor(text, heading)),
    }
}

fn editor(text: &str, heading: &str) -> Option<Editor> {
    let lines = text.lines().map(str::trim).skip_while(|line| *line != heading).skip(1);
    let mut lines = lines.take(EDITOR_LINES);
    let flags = lines.next()?;
    let number = |key| u32::from_str_radix(word(flags, key)?, 16).ok();
    // Type 0 is what a window without a field reports.
    let (kind, options) =
        (number("inputType=0x").filter(|kind| *kind != 0)?, number("imeOptions=0x")?);
    let multi_line = kind & CLASS_MASK == CLASS_TEXT && kind & MULTI_LINE != 0;
    let has_action = options & NO_ENTER_ACTION == 0 && options & ACTION_MASK > ACTION_NONE;
    let hint =
        lines.find_map(|line| Some(line.strip_prefix("hintText=")?.rsplit_once(" label=")?.0));
    Some(Editor {
        multi_line,
        enter_breaks_line: multi_line && !has_action,
        hint: hint.filter(|hint| *hint != "null").map(str::to_owned),
    })
}

fn word<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_whitespace().find_map(|word| word.strip_prefix(key))
}
