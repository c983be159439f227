//! From a word as written to arguments: `~`, `$`, splitting at spaces, and file name patterns.

use regex_lite::{Regex, escape};

use super::{
    Io, Shell, Source,
    parse::{Part, Piece, Word, is_name_char},
};
use crate::files::Files;

/// The longest that a word may become.
const MAX_WORD: usize = 1 << 20;

/// An argument in the making, and the same as a regular expression for file names.
#[derive(Default)]
struct Argument {
    text: String,
    pattern: String,
    has_wildcard: bool,
}

impl Argument {
    fn push(&mut self, text: &str, quoted: bool) {
        self.text += text;
        for c in text.chars() {
            let wildcard = match c {
                '*' if !quoted => ".*",
                '?' if !quoted => ".",
                _ => "",
            };
            self.has_wildcard |= !wildcard.is_empty();
            self.pattern += &if wildcard.is_empty() {
                escape(c.encode_utf8(&mut [0; 4]))
            } else {
                wildcard.into()
            };
        }
    }

    /// A pattern that matches nothing stays as it is.
    fn matches(self, files: &Files) -> Vec<String> {
        let folder = &self.text[..self.text.rfind('/').map_or(0, |slash| slash + 1)];
        let mut found = Vec::new();
        if self.has_wildcard
            && let Ok(pattern) = Regex::new(&format!("^{}$", self.pattern))
        {
            let paths = files.list(folder).into_iter().map(|name| format!("{folder}{name}"));
            found.extend(paths.filter(|path| pattern.is_match(path)));
        }
        if found.is_empty() { vec![self.text] } else { found }
    }
}

impl Shell {
    pub(super) async fn expand(&mut self, word: &Word, io: &Io) -> Vec<String> {
        let mut arguments = Vec::new();
        let mut current: Option<Argument> = None;
        for (index, Part { piece, quoted }) in word.iter().enumerate() {
            let mut value = self.value(piece, io).await;
            let literal = matches!(piece, Piece::Text(_));
            if index == 0 && literal && !quoted && (value == "~" || value.starts_with("~/")) {
                value.replace_range(..1, &self.variable("HOME"));
            }
            if *quoted || literal {
                current.get_or_insert_default().push(&value, *quoted);
                continue;
            }
            for (index, field) in value.split([' ', '\t', '\n']).enumerate() {
                if index > 0 {
                    arguments.extend(current.take());
                }
                if !field.is_empty() {
                    current.get_or_insert_default().push(field, false);
                }
            }
        }
        let files = &self.machine.phone().files;
        arguments.into_iter().chain(current).flat_map(|argument| argument.matches(files)).collect()
    }

    /// Carries out `word` if it is `NAME=value`.
    pub(super) async fn assign(&mut self, word: &Word, io: &Io) -> bool {
        let [Part { piece: Piece::Text(first), quoted: false }, rest @ ..] = &word[..] else {
            return false;
        };
        let Some((name, value)) = first.split_once('=') else { return false };
        if name.is_empty() || !name.chars().all(is_name_char) {
            return false;
        }
        let mut value = value.to_owned();
        for part in rest {
            value += &self.value(&part.piece, io).await;
            value.truncate(value.floor_char_boundary(MAX_WORD));
        }
        self.variables.insert(name.into(), value);
        true
    }

    fn variable(&self, name: &str) -> String {
        match name {
            "?" => self.status.to_string(),
            _ => self.variables.get(name).cloned().unwrap_or_default(),
        }
    }

    async fn value(&mut self, piece: &Piece, io: &Io) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            Piece::Variable(name) => self.variable(name),
            Piece::Output(list) => {
                let (stdout, output) = Source::pipe();
                self.status = self.clone().list(list, &Io { stdout, ..io.clone() }).await;
                let output = output.all().await;
                let output = &output[..output.len().min(MAX_WORD)];
                String::from_utf8_lossy(output).trim_end_matches('\n').into()
            }
        }
    }
}
