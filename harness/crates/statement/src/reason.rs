//! Why a sentence is unread.

use gavel_text as text;
use std::fmt;

pub type Read<T = ()> = Result<T, Reason>;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    TooLong,
    UnknownWords(String),
    /// Each word is known, but not what they mean together.
    Wording,
    Formula(String),
    UnknownName(String),
    /// It holds what would have to be expressed, such as "an order of the letters of a string".
    NoNotation(&'static str),
    /// The message of the notation's parser.
    Refused(String),
    /// A sample does not fit, and why.
    Misfit(String),
    /// The generator's message.
    NoInput(String),
    NoBounds,
    Flattened,
    NoLine,
    Interactive,
}

pub fn require(is_met: bool, otherwise: Reason) -> Read {
    if is_met { Ok(()) } else { Err(otherwise) }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |words: &str| format!("`{}`", text::clip(words.trim(), 40));
        match self {
            Self::TooLong => write!(f, "the text is too long; give only the problem's own text"),
            Self::Flattened => write!(
                f,
                "copied text has no raised or lowered characters, and the samples do not decide; the saved page has the formula"
            ),
            Self::NoLine => {
                write!(f, "the text does not say what each line holds, in words that Gavel knows")
            }
            Self::Interactive => write!(f, "the problem is interactive"),
            Self::UnknownWords(words) => write!(f, "Gavel does not understand {}", quoted(words)),
            Self::Wording => write!(f, "Gavel does not know this wording"),
            Self::Formula(text) => write!(f, "Gavel cannot read the formula {}", quoted(text)),
            Self::UnknownName(name) => write!(f, "nothing in the input matches {}", quoted(name)),
            Self::NoNotation(what) => write!(f, "the notation cannot express {what}"),
            Self::Refused(message) => write!(f, "the notation cannot express it: {message}"),
            Self::Misfit(misfit) => write!(f, "a sample contradicts how it was read: {misfit}"),
            Self::NoInput(message) => write!(f, "with it, {message}"),
            Self::NoBounds => write!(f, "no sentence that was understood gives them"),
        }
    }
}
