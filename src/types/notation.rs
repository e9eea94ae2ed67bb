//! The grammar of types, which gives a tree in which names are not yet resolved.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while1};
use nom::character::complete::{anychar, char, space0, u32 as number};
use nom::combinator::{cut, eof, map_opt, opt, recognize, value, verify};
use nom::error::{ErrorKind, ParseError};
use nom::multi::{fold_many0, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use crate::isa::Kinds;
use crate::limits;

/// A type as it was written.
#[derive(Clone, Debug)]
pub(super) enum Expr<'s> {
    Kinds(Kinds),
    Atom(String),
    Bits(u32),
    Native(String),
    List(Box<Self>),
    Tuple {
        items: Vec<Self>,
        is_open: bool,
    },
    /// `rest` is the type of the fields that are not listed, if there can be any.
    Struct {
        fields: Vec<(String, Self)>,
        rest: Option<Box<Self>>,
    },
    Pointer(Box<Self>),
    ExpiredPointer,
    Function(&'s str),
    Closure(&'s str),
    Callback {
        parameters: Vec<Self>,
        result: Box<Self>,
    },
    Exception {
        tag: Option<String>,
        value: Option<Box<Self>>,
    },
    Process(Box<Self>),
    /// A defined type, a type variable, or a mistake.
    Name(&'s str),
    Or(Vec<Self>),
}

/// A signature as it was written. A tag of `None` is `any`.
#[derive(Debug)]
pub(super) struct Spec<'s> {
    pub parameters: Vec<Expr<'s>>,
    pub result: Expr<'s>,
    pub throws: Vec<Option<String>>,
}

/// Where parsing stopped, and what would have fitted there.
#[derive(Debug)]
pub(super) struct Expected<'s> {
    pub rest: &'s str,
    pub what: &'static str,
}

impl<'s> ParseError<&'s str> for Expected<'s> {
    fn from_error_kind(rest: &'s str, _: ErrorKind) -> Self {
        Self { rest, what: "a type" }
    }

    fn append(_: &'s str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'s, T> = IResult<&'s str, T, Expected<'s>>;

/// The words that are a type on their own, besides the names of the kinds.
pub(super) const GROUPS: [(&str, Kinds); 4] = [
    ("any", Kinds::ANY),
    ("never", Kinds::NONE),
    ("number", Kinds::NUMBER),
    ("copyable value", Kinds::COPYABLE),
];

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_word_char)
}

/// Commits to a parser, and says what it stands for if it does not fit.
fn expect<'s, T>(
    what: &'static str,
    mut parser: impl Parser<&'s str, Output = T, Error = Expected<'s>>,
) -> impl FnMut(&'s str) -> Parsed<'s, T> {
    move |input| match parser.parse(input) {
        Err(nom::Err::Error(_)) => {
            Err(nom::Err::Failure(Expected { rest: input.trim_start(), what }))
        }
        other => other,
    }
}

fn symbol<'s>(text: &'static str) -> impl FnMut(&'s str) -> Parsed<'s, &'s str> {
    move |input| preceded(space0, tag(text)).parse(input)
}

fn word(input: &str) -> Parsed<'_, &str> {
    preceded(space0, take_while1(is_word_char)).parse(input)
}

fn keyword<'s>(text: &'static str) -> impl FnMut(&'s str) -> Parsed<'s, &'s str> {
    move |input| verify(word, |found: &str| found == text).parse(input)
}

fn function_name(input: &str) -> Parsed<'_, &str> {
    let name = take_while1(|c| is_word_char(c) || c == ':' || c == '/');
    preceded(space0, verify(name, |name: &str| name.contains('/'))).parse(input)
}

/// Text in single quotes, with Rust's escapes.
fn quoted(input: &str) -> Parsed<'_, String> {
    let code = delimited(tag("u{"), is_not("}"), char('}'));
    let escape = alt((
        map_opt(code, |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)),
        anychar.map(|c| match c {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            '0' => '\0',
            other => other,
        }),
    ));
    let character = alt((preceded(char('\\'), escape), verify(anychar, |&c| c != '\'')));
    let text = fold_many0(character, String::new, |mut text, c| {
        text.push(c);
        text
    });
    delimited(symbol("'"), text, expect("a closing `'`", char('\''))).parse(input)
}

/// `A or B`. Each level of nesting has one less `room`.
fn alternatives<'s>(room: u8) -> impl FnMut(&'s str) -> Parsed<'s, Expr<'s>> {
    move |input| {
        let (input, first) = single(room)(input)?;
        let others = nom::multi::many0(preceded(keyword("or"), cut(single(room))));
        let (input, others) = { others }.parse(input)?;
        let is_single = others.is_empty();
        Ok((input, if is_single { first } else { Expr::Or([vec![first], others].concat()) }))
    }
}

fn single<'s>(room: u8) -> impl FnMut(&'s str) -> Parsed<'s, Expr<'s>> {
    move |input| {
        let Some(room) = room.checked_sub(1) else {
            let what = "a type that is nested less deeply";
            return Err(nom::Err::Failure(Expected { rest: input.trim_start(), what }));
        };
        let part = |link| preceded(keyword(link), cut(single(room)).map(Box::new));
        let closing = |bracket, what| expect(what, symbol(bracket));
        alt((
            delimited(symbol("("), cut(alternatives(room)), closing(")", "`)`")),
            preceded(keyword("atom"), quoted).map(Expr::Atom),
            delimited(
                (keyword("bits"), symbol("(")),
                expect("a width", number),
                closing(")", "`)`"),
            )
            .map(Expr::Bits),
            preceded(keyword("native"), expect("a name in single quotes", quoted))
                .map(Expr::Native),
            preceded(keyword("vector"), alt((part("of").map(Expr::List), tuple(room)))),
            preceded(keyword("struct"), fields(room)),
            preceded(keyword("pointer"), part("to")).map(Expr::Pointer),
            value(Expr::ExpiredPointer, (keyword("expired"), keyword("pointer"))),
            preceded(keyword("function"), alt((callback(room), function_name.map(Expr::Function)))),
            preceded(keyword("closure"), function_name).map(Expr::Closure),
            preceded(keyword("exception"), (opt(quoted), opt(part("with"))))
                .map(|(tag, value)| Expr::Exception { tag, value }),
            preceded(keyword("process"), part("returning")).map(Expr::Process),
            plain,
        ))
        .parse(input)
    }
}

fn plain(input: &str) -> Parsed<'_, Expr<'_>> {
    let phrase = recognize((alt((tag("I/O"), tag("copyable"))), word));
    let (input, name) = preceded(space0, alt((phrase, word))).parse(input)?;
    let group = GROUPS.iter().find(|(word, _)| *word == name).map(|&(_, kinds)| kinds);
    let kinds = group.or_else(|| Kinds::ALL.iter().find(|kind| kind.to_string() == name));
    Ok((input, kinds.map_or(Expr::Name(name), Expr::Kinds)))
}

fn tuple<'s>(room: u8) -> impl Parser<&'s str, Output = Expr<'s>, Error = Expected<'s>> {
    let items = cut(separated_list1(symbol(","), alternatives(room)));
    let more = opt((symbol(","), symbol("...")));
    delimited(symbol("["), (items, more), expect("`,` or `]`", symbol("]")))
        .map(|(items, more)| Expr::Tuple { items, is_open: more.is_some() })
}

fn fields<'s>(room: u8) -> impl Parser<&'s str, Output = Expr<'s>, Error = Expected<'s>> {
    let key = alt((word.map(String::from), quoted));
    let field = separated_pair(key, expect("`:`", symbol(":")), cut(alternatives(room)));
    let others = opt(preceded(symbol(":"), cut(alternatives(room))));
    let rest = preceded((opt(symbol(",")), symbol("...")), others);
    let rest = opt(rest.map(|rest| Box::new(rest.unwrap_or(Expr::Kinds(Kinds::ANY)))));
    let inside = (separated_list0(symbol(","), field), rest);
    delimited(symbol("{"), inside, expect("`,` or `}`", symbol("}")))
        .map(|(fields, rest)| Expr::Struct { fields, rest })
}

fn parameters<'s>(room: u8) -> impl Parser<&'s str, Output = Vec<Expr<'s>>, Error = Expected<'s>> {
    let list = separated_list0(symbol(","), alternatives(room));
    let end = (expect("`,` or `)`", symbol(")")), expect("`->`", symbol("->")));
    delimited(symbol("("), list, end)
}

fn callback<'s>(room: u8) -> impl Parser<&'s str, Output = Expr<'s>, Error = Expected<'s>> {
    (parameters(room), cut(single(room)))
        .map(|(parameters, result)| Expr::Callback { parameters, result: Box::new(result) })
}

fn whole<'s, T>(
    text: &'s str,
    parser: impl Parser<&'s str, Output = T, Error = Expected<'s>>,
) -> Result<T, Expected<'s>> {
    match terminated(parser, expect("the end of the declaration", (space0, eof))).parse(text) {
        Ok((_, parsed)) => Ok(parsed),
        Err(nom::Err::Error(expected) | nom::Err::Failure(expected)) => Err(expected),
        Err(nom::Err::Incomplete(_)) => Err(Expected { rest: text, what: "a type" }),
    }
}

/// `(A, B) -> C throws 'Tag'`
pub(super) fn spec(text: &str) -> Result<Spec<'_>, Expected<'_>> {
    let tag =
        expect("a tag in single quotes", alt((quoted.map(Some), value(None, keyword("any")))));
    let throws = opt(preceded(keyword("throws"), separated_list1(symbol(","), tag)));
    let parameters = expect("`(` and the types of the parameters", parameters(limits::DEPTH));
    let (parameters, result, throws) =
        whole(text, (parameters, alternatives(limits::DEPTH), throws))?;
    Ok(Spec { parameters, result, throws: throws.unwrap_or_default() })
}

/// `Name = A or B`
pub(super) fn definition(text: &str) -> Result<(&str, Expr<'_>), Expected<'_>> {
    let name = verify(word, |name: &str| name.starts_with(|c: char| c.is_ascii_uppercase()));
    let name = expect("a name that starts with a capital letter", name);
    whole(text, separated_pair(name, expect("`=`", symbol("=")), alternatives(limits::DEPTH)))
}
