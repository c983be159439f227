//! A position in a reply, and the small steps that every syntax takes from it.

use super::{Fault, Read};

/// The tags that enclose thinking.
pub(super) const THINKING: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>")];

/// The ASCII form of full-width punctuation and curly quotes, for where they serve as syntax.
pub(crate) fn fold(c: char) -> char {
    match c {
        '：' => ':',
        '，' => ',',
        '（' => '(',
        '）' => ')',
        '［' => '[',
        '］' => ']',
        '｛' => '{',
        '｝' => '}',
        '＝' => '=',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        _ => c,
    }
}

pub(super) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    /// How many brackets are open.
    pub depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, depth: 0 }
    }

    /// The text from an earlier position to this one.
    pub fn since(&self, earlier: Self) -> &'a str {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    /// Takes one character as it is.
    pub fn take(&mut self) -> Read<char> {
        let c = self.rest.chars().next().ok_or(Fault::Ended)?;
        self.rest = &self.rest[c.len_utf8()..];
        Ok(c)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    /// Takes all that comes before `tag`, and the tag.
    pub fn take_until(&mut self, tag: &str) -> Read<&'a str> {
        let start = *self;
        loop {
            self.take_while(|c| c != '<');
            let text = self.since(start);
            if self.eat_tag(tag) {
                return Ok(text);
            }
            self.take()?;
        }
    }

    /// Skips spaces, and shows the character after them, folded.
    pub fn peek(&mut self) -> Read<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next().map(fold).ok_or(Fault::Ended)
    }

    /// Skips spaces, and takes `mark` if it is next.
    pub fn eat(&mut self, mark: char) -> bool {
        self.peek() == Ok(mark) && self.take().is_ok()
    }

    pub fn expect(&mut self, mark: char) -> Read<()> {
        self.peek()?;
        if self.eat(mark) { Ok(()) } else { Err(Fault::Malformed) }
    }

    /// Takes `mark` if it is next, with no space before it.
    pub fn eat_adjacent(&mut self, mark: char) -> bool {
        self.rest.starts_with(|c| fold(c) == mark) && self.eat(mark)
    }

    /// Takes ASCII text in any case if it is next, with no space before it.
    pub fn eat_tag(&mut self, tag: &str) -> bool {
        let found = self.rest.get(..tag.len()).is_some_and(|next| next.eq_ignore_ascii_case(tag));
        if found {
            self.rest = &self.rest[tag.len()..];
        }
        found
    }

    pub fn at_end_of_thinking(mut self) -> bool {
        self.rest.starts_with("</") && THINKING.iter().any(|(_, closer)| self.eat_tag(closer))
    }

    /// After a syntax error, moves past the brackets that are still open, to tell a closed call
    /// from a cut-off one. Stops early where thinking ends, since thinking may quote half a call.
    pub fn skip_malformed(&mut self) -> Read<()> {
        let mut in_string = false;
        while self.depth > 0 && !self.at_end_of_thinking() {
            match (self.take().map(fold)?, in_string) {
                ('\\', true) => drop(self.take()?),
                ('"', _) => in_string = !in_string,
                ('(' | '[' | '{', false) => self.depth += 1,
                (')' | ']' | '}', false) => self.depth -= 1,
                _ => {}
            }
        }
        self.depth = 0;
        Ok(())
    }
}
