//! The grammar of a shell line: lists, pipes, groups, redirections, quotes and substitutions.

/// How deep groups and substitutions may nest.
const MAX_DEPTH: usize = 32;
const BREAKS: &str = " \t\n;&|<>()";

pub(super) type List = Vec<Job>;
type Parsed<T> = Result<T, String>;

/// Pipelines joined by `&&` and `||`.
#[derive(Clone)]
pub(super) struct Job {
    /// Each runs only if the success so far equals its condition.
    pub pipelines: Vec<(Option<bool>, Vec<Command>)>,
    pub background: bool,
}

#[derive(Clone)]
pub(super) struct Command {
    pub body: Body,
    pub redirects: Vec<(u8, Redirect, Word)>,
}

#[derive(Clone)]
pub(super) enum Body {
    Words(Vec<Word>),
    Group(List),
    Subshell(List),
}

#[derive(Clone, Copy)]
pub(super) enum Redirect {
    Read,
    Write,
    Append,
    Duplicate,
}

pub(super) type Word = Vec<Part>;

#[derive(Clone)]
pub(super) struct Part {
    pub piece: Piece,
    pub quoted: bool,
}

#[derive(Clone)]
pub(super) enum Piece {
    Text(String),
    Variable(String),
    Output(List),
}

pub(super) fn parse(line: &str) -> Parsed<List> {
    Parser { rest: line, depth: 0 }.list("")
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take_char(&mut self) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.chars().next().map_or(0, char::len_utf8));
        self.rest = rest;
        taken
    }

    fn take_quoted(&mut self, quote: char) -> Parsed<&'a str> {
        let (inside, rest) = self.rest.split_once(quote).ok_or("no closing quote")?;
        self.rest = rest;
        Ok(inside)
    }

    fn skip_blanks(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
        if self.eat("#") {
            self.take_while(|c| c != '\n');
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    fn unexpected(&mut self) -> String {
        match self.take_char() {
            "" => "syntax error: unexpected EOF".into(),
            token => format!("syntax error: unexpected '{token}'"),
        }
    }

    /// Jobs up to `closer`, or to the end if that is empty.
    fn list(&mut self, closer: &str) -> Parsed<List> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("nested too deeply".into());
        }
        let mut jobs = Vec::new();
        loop {
            self.skip_lines();
            if if closer.is_empty() { self.rest.is_empty() } else { self.eat(closer) } {
                self.depth -= 1;
                return Ok(jobs);
            }
            jobs.push(self.job()?);
        }
    }

    fn job(&mut self) -> Parsed<Job> {
        let mut pipelines = Vec::new();
        let mut condition = None;
        loop {
            let mut commands = vec![self.command()?];
            while !self.rest.starts_with("||") && self.eat("|") {
                commands.push(self.command()?);
            }
            pipelines.push((condition, commands));
            condition = Some(self.eat("&&"));
            if condition == Some(false) && !self.eat("||") {
                break;
            }
        }
        let background = self.eat("&");
        if !background
            && !self.eat(";")
            && !self.rest.is_empty()
            && !self.rest.starts_with(['\n', ')', '}'])
        {
            return Err(self.unexpected());
        }
        Ok(Job { pipelines, background })
    }

    fn command(&mut self) -> Parsed<Command> {
        self.skip_lines();
        let mut body = if self.eat("(") {
            Body::Subshell(self.list(")")?)
        } else if self.eat("{ ") || self.eat("{\n") {
            Body::Group(self.list("}")?)
        } else {
            Body::Words(Vec::new())
        };
        let mut redirects = Vec::new();
        loop {
            self.skip_blanks();
            if let Some((descriptor, redirect)) = self.redirect() {
                self.skip_blanks();
                let target = self.word()?.ok_or_else(|| self.unexpected())?;
                redirects.push((descriptor, redirect, target));
            } else if let Body::Words(words) = &mut body
                && let Some(word) = self.word()?
            {
                words.push(word);
            } else if matches!(&body, Body::Words(words) if words.is_empty())
                && redirects.is_empty()
            {
                return Err(self.unexpected());
            } else {
                return Ok(Command { body, redirects });
            }
        }
    }

    fn redirect(&mut self) -> Option<(u8, Redirect)> {
        let digit = match self.rest.as_bytes() {
            [digit @ b'0'..=b'9', b'<' | b'>', ..] => Some(digit - b'0'),
            _ => None,
        };
        if digit.is_some() {
            self.take_char();
        }
        let operators = [
            (">>", 1, Redirect::Append),
            (">&", 1, Redirect::Duplicate),
            (">", 1, Redirect::Write),
            ("<", 0, Redirect::Read),
        ];
        let (_, usual, redirect) = operators.into_iter().find(|(token, ..)| self.eat(token))?;
        Some((digit.unwrap_or(usual), redirect))
    }

    fn word(&mut self) -> Parsed<Option<Word>> {
        let mut word = Word::new();
        let mut in_quotes = false;
        let text = |text: &str| Piece::Text(text.into());
        loop {
            if !in_quotes && self.rest.chars().next().is_none_or(|c| BREAKS.contains(c)) {
                return Ok(Some(word).filter(|word| !word.is_empty()));
            }
            let (piece, quoted) = match self.take_char() {
                "" => return Err("no closing quote".into()),
                "\"" => {
                    in_quotes = !in_quotes;
                    (text(""), true)
                }
                "'" if !in_quotes => (text(self.take_quoted('\'')?), true),
                "\\" if self.eat("\n") => continue,
                "\\" if !in_quotes || self.rest.starts_with(['$', '`', '"', '\\']) => {
                    (text(self.take_char()), true)
                }
                "$" => (self.dollar()?, in_quotes),
                "`" => {
                    let mut inner = Parser { rest: self.take_quoted('`')?, depth: self.depth };
                    (Piece::Output(inner.list("")?), in_quotes)
                }
                first => {
                    let more = self.take_while(|c| !BREAKS.contains(c) && !"\"'\\$`".contains(c));
                    (Piece::Text([first, more].concat()), in_quotes)
                }
            };
            word.push(Part { piece, quoted });
        }
    }

    fn dollar(&mut self) -> Parsed<Piece> {
        if self.eat("(") {
            return Ok(Piece::Output(self.list(")")?));
        }
        let name = if self.eat("{") {
            self.take_quoted('}')?
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || "?$!#@*-".contains(c)) {
            self.take_char()
        } else {
            self.take_while(is_name_char)
        };
        Ok(if name.is_empty() { Piece::Text("$".into()) } else { Piece::Variable(name.into()) })
    }
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
