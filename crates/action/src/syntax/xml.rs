//! mobilerun's `<invoke>` elements. They are not strict XML: a value may hold bare `<` and `&`.

use super::{
    Call, Fault, Fields, Read, Value,
    cursor::{Cursor, is_word},
};

const ENTITIES: [(&str, char); 5] =
    [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"'), ("&apos;", '\'')];

impl Cursor<'_> {
    /// Whether an `<invoke` tag starts here. `<invoke>` in a sentence is only a mention.
    pub fn at_invoke(mut self) -> bool {
        self.eat_tag("<invoke") && self.take().ok().is_none_or(char::is_whitespace)
    }

    /// Reads one element. A malformed one gives `None`, and is consumed up to its closing tag.
    pub fn invoke(&mut self) -> Read<Option<Call>> {
        match self.well_formed_invoke() {
            Err(Fault::Malformed) => {
                while !self.at_end_of_thinking() && !self.eat_tag("</invoke>") {
                    self.take()?;
                }
                Ok(None)
            }
            call => call.map(Some),
        }
    }

    fn well_formed_invoke(&mut self) -> Read<Call> {
        let (name, mut closed) = self.opening_tag("<invoke")?;
        let mut fields = Fields::new();
        while !closed {
            self.peek()?;
            closed = self.eat_tag("</invoke>");
            if !closed {
                let (key, empty) = self.opening_tag("<parameter")?;
                let raw = if empty { "" } else { self.take_until("</parameter>")? };
                fields.insert(key, Value::Text(decode_entities(raw)));
            }
        }
        Ok(Call { name, fields })
    }

    /// Gives the tag's `name` attribute, and whether the tag closes itself.
    fn opening_tag(&mut self, tag: &str) -> Read<(String, bool)> {
        if !self.eat_tag(tag) {
            return Err(Fault::Malformed);
        }
        let mut name = None;
        while !matches!(self.peek()?, '>' | '/') {
            let attribute = self.take_while(is_word);
            self.expect('=')?;
            if !matches!(self.peek()?, '"' | '\'') {
                return Err(Fault::Malformed);
            }
            let value = self.raw_string()?;
            if attribute == "name" {
                name = Some(value.trim().to_owned());
            }
        }
        let closed = self.eat('/');
        self.expect('>')?;
        Ok((name.ok_or(Fault::Malformed)?, closed))
    }
}

/// One pass, so that `&amp;lt;` gives `&lt;`.
fn decode_entities(raw: &str) -> String {
    let mut cursor = Cursor::new(raw);
    let mut text = String::new();
    loop {
        text += cursor.take_while(|c| c != '&');
        let entity = ENTITIES.iter().find(|(name, _)| cursor.rest.starts_with(name));
        match entity {
            Some(&(name, c)) if cursor.eat_tag(name) => text.push(c),
            _ if cursor.eat_tag("&") => text.push('&'),
            _ => return text,
        }
    }
}
