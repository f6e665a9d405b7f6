//! Steps 3 to 5: [`execute`], [`grade`] and [`report`]. [`engine`] takes jobs through all five
//! steps, here or on a [`cluster`]. [`history`] holds the saved runs that reports compare.
//!
//! It must not know the command line, nor where a generated input comes from.

mod bytes_as_text;
pub mod cluster;
pub mod engine;
pub mod execute;
pub mod grade;
pub mod history;
mod protocol;
pub mod report;
pub mod results;
