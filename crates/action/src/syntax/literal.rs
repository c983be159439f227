//! JSON and Python literals. A JSON library will not do: full-width punctuation counts as syntax,
//! strings hold raw line breaks, and a cut-off value must be told from a wrong one.

use super::{
    Fault, Fields, MAX_NESTING, Read, Value,
    cursor::{Cursor, fold, is_word},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flavour {
    Json,
    Python,
}

impl<'a> Cursor<'a> {
    pub fn value(&mut self, flavour: Flavour) -> Read<Value> {
        match (self.peek()?, flavour) {
            ('"', _) | ('\'', Flavour::Python) => self.string(flavour).map(Value::Text),
            ('[', _) => self.list(']', flavour),
            ('(', Flavour::Python) => self.list(')', flavour),
            ('{', _) => self.object(flavour).map(Value::Object),
            _ => self.bare(),
        }
    }

    pub fn object(&mut self, flavour: Flavour) -> Read<Fields> {
        let mut fields = Fields::new();
        self.items('}', flavour, |cursor| {
            let Value::Text(key) = cursor.value(flavour)? else { return Err(Fault::Malformed) };
            cursor.expect(':')?;
            fields.insert(key, cursor.value(flavour)?);
            Ok(())
        })?;
        Ok(fields)
    }

    fn list(&mut self, close: char, flavour: Flavour) -> Read<Value> {
        let mut items = Vec::new();
        self.items(close, flavour, |cursor| cursor.value(flavour).map(|item| items.push(item)))?;
        Ok(Value::List(items))
    }

    /// Reads from an opening bracket to `close`, calling `item` between the commas.
    fn items(
        &mut self,
        close: char,
        flavour: Flavour,
        mut item: impl FnMut(&mut Self) -> Read<()>,
    ) -> Read<()> {
        self.take()?;
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Fault::TooDeep);
        }
        let mut closed = self.eat(close);
        while !closed {
            item(self)?;
            closed = self.eat(close) || {
                self.expect(',')?;
                flavour == Flavour::Python && self.eat(close)
            };
        }
        self.depth -= 1;
        Ok(())
    }

    fn bare(&mut self) -> Read<Value> {
        let word = self.take_while(|c| is_word(c) || matches!(c, '.' | '-' | '+'));
        let value = Value::Bare(word.to_owned());
        match word {
            "null" | "None" => Ok(Value::Null),
            _ if value.number().is_some() || value.boolean().is_some() => Ok(value),
            _ => Err(Fault::Malformed),
        }
    }

    pub fn string(&mut self, flavour: Flavour) -> Read<String> {
        let raw = self.raw_string()?;
        match flavour {
            Flavour::Json => unescape_json(raw).ok_or(Fault::Malformed),
            Flavour::Python => Ok(unescape_python(raw)),
        }
    }

    /// What lies between the quote that is next and its partner.
    pub fn raw_string(&mut self) -> Read<&'a str> {
        let open = self.take()?;
        let start = *self;
        let mut quotation = false;
        loop {
            let text = self.since(start);
            match self.take()? {
                '\\' => drop(self.take()?),
                c if !is_partner(open, c) => {}
                // Curly quotes have a direction, so a pair inside a pair can be told apart.
                '“' | '‘' => quotation = true,
                _ if quotation => quotation = false,
                _ => return Ok(text),
            }
        }
    }
}

/// Whether `c` is a quote of the sort that `open` is. In a straight-quoted string curly quotes are
/// text, and the reverse.
pub(super) fn is_partner(open: char, c: char) -> bool {
    fold(c) == fold(open) && c.is_ascii() == open.is_ascii()
}

/// As in Python, a backslash before anything but an escape stays.
pub(super) fn unescape_python(raw: &str) -> String {
    let mut text = String::new();
    let mut chars = raw.chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None => text.push(c),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(escaped @ ('\\' | '\'' | '"')) => text.push(escaped),
            Some(other) => text.extend([c, other]),
        }
    }
    text
}

/// Escapes what strict JSON would not allow raw, and leaves the decoding to the library.
fn unescape_json(raw: &str) -> Option<String> {
    let mut strict = String::from('"');
    let mut chars = raw.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => strict.extend([c, chars.next()?]),
            '"' | '\0'..' ' => strict += &format!("\\u{:04x}", u32::from(c)),
            _ => strict.push(c),
        }
    }
    strict.push('"');
    serde_json::from_str(&strict).ok()
}
