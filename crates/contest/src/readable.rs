use crate::{Result, Scanner};
use std::io::BufRead;

/// A value that [`Scanner::read`] can produce.
pub trait Readable: Sized {
    fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self>;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Readable for $type {
            #[inline]
            fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self> {
                input.buffered_integer().map_or_else(|| input.number(|_| true), Ok)
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Readable for $type {
            fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self> {
                input.number(|value: &Self| value.is_finite())
            }
        }
    )*};
}
floats!(f32 f64);

macro_rules! tuples {
    ($(($($name:ident)*))*) => {$(
        impl<$($name: Readable),*> Readable for ($($name,)*) {
            fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self> {
                Ok(($(input.read::<$name>()?,)*))
            }
        }
    )*};
}
tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

impl Readable for char {
    fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self> {
        input.character()
    }
}

impl Readable for Vec<u8> {
    fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self> {
        Ok(input.word(usize::MAX, "a word")?.to_vec())
    }
}

impl Readable for String {
    fn read_from(input: &mut Scanner<impl BufRead>) -> Result<Self> {
        String::from_utf8(input.read()?).map_err(|_| input.reject("UTF-8 text"))
    }
}
