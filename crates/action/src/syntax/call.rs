//! Python-style calls: `name(key=value, …)`.

use super::{
    Fault, Fields, Read, Value,
    cursor::{Cursor, fold, is_word},
    literal::{Flavour, is_partner, unescape_python},
};

impl<'a> Cursor<'a> {
    /// Whether `key=` or `)` is next, as after the bracket of a call but not of an aside in prose.
    pub fn at_arguments(mut self) -> bool {
        self.eat(')') || self.keyword().is_ok()
    }

    /// Reads from after a call's `(` to after its `)`.
    pub fn arguments(&mut self) -> Read<Fields> {
        let mut fields = Fields::new();
        self.depth = 1;
        let mut key = if self.eat(')') { None } else { Some(self.keyword()?) };
        while let Some(name) = key {
            // An action's name holds no quotes, so a break after it has another cause.
            let is_free_text = matches!(self.peek()?, '"' | '\'') && name != "action";
            let start = *self;
            let mut value = self.value(Flavour::Python)?;
            let end = *self;
            key = match self.next_keyword() {
                Err(Fault::Malformed) if is_free_text => {
                    *self = end;
                    value = Value::Text(self.string_with_bare_quotes(start)?);
                    None
                }
                next => next?,
            };
            fields.insert(name.to_owned(), value);
        }
        self.depth = 0;
        Ok(fields)
    }

    fn keyword(&mut self) -> Read<&'a str> {
        self.peek()?;
        let name = self.take_while(is_word);
        if name.is_empty() {
            return Err(Fault::Malformed);
        }
        self.expect('=').map(|()| name)
    }

    /// After a value: the next argument's name, or none at the end of the call.
    fn next_keyword(&mut self) -> Read<Option<&'a str>> {
        let comma = self.eat(',');
        match self.peek()? {
            ')' => self.take().map(|_| None),
            _ if comma => self.keyword().map(Some),
            _ => Err(Fault::Malformed),
        }
    }

    /// Rereads the string that opens at `start` and seemed to end here, up to the one quote that
    /// `)` follows. Models often leave the quotes of a quotation unescaped.
    fn string_with_bare_quotes(&mut self, mut start: Self) -> Read<String> {
        let open = start.take()?;
        let mut search = *self;
        let mut found = None;
        while !search.at_end_of_thinking() {
            let text = search.since(start);
            match search.take() {
                Err(_) => break,
                Ok('\\') => drop(search.take()),
                Ok(c) if is_partner(open, c) && search.eat(')') => {
                    *self = Self::new(search.rest);
                    if found.replace(text).is_some() {
                        return Err(Fault::SeveralEnds);
                    }
                }
                Ok(_) => {}
            }
        }
        // A space or a comma after the quote suggests that it did end the string.
        let ended_well = self.rest.starts_with(|c: char| c.is_whitespace() || fold(c) == ',');
        match found {
            Some(text) => Ok(unescape_python(text)),
            None if ended_well || search.at_end_of_thinking() => Err(Fault::Malformed),
            None => Err(Fault::Ended),
        }
    }
}
