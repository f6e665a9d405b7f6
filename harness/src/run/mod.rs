//! Runs processes under limits and collects what they print. No verdicts are made here.

pub mod dialogue;
mod excerpt;

pub use excerpt::Excerpt;

use crate::cancel::{Cancel, PATIENCE};
use crate::os::{self, Exit, Handle, Launch, Process, Watch};
use anyhow::{Context, Result};
use std::io::{self, PipeReader, Read};
use std::time::Duration;

const CHUNK_BYTES: usize = 64 << 10;

/// A process that has ended.
pub struct Finished {
    pub exit: Exit,
    pub stderr: Excerpt,
    /// It printed more than the output limit.
    pub flooded: bool,
}

/// Runs a program to its end, and returns its stdout as well.
pub fn run(
    launch: &Launch,
    stdin: Handle,
    output_limit: u64,
    cancel: &Cancel,
) -> Result<(Finished, Vec<u8>)> {
    let ((mut out, out_end), (mut err, err_end)) = (Source::pipe()?, Source::pipe()?);
    let process = Process::spawn(launch, vec![stdin, out_end, err_end])?;
    let (mut stdout, mut stderr) = (Vec::new(), Excerpt::default());
    let flooded = |stdout: &Vec<u8>| stdout.len() as u64 > output_limit;
    loop {
        cancel.check()?;
        let watches = [out.watch(), err.watch(), Watch::reading(Some(&process))];
        let [printed, complained, ended] = os::wait_for(watches, PATIENCE)?;
        if printed {
            out.read(|bytes| stdout.extend_from_slice(bytes))?;
            if flooded(&stdout) {
                process.stop();
                out.close();
            }
        }
        if complained {
            err.read(|bytes| stderr.push(bytes))?;
        }
        if ended {
            break;
        }
    }
    out.drain(|bytes| stdout.extend_from_slice(bytes))?;
    err.drain(|bytes| stderr.push(bytes))?;
    Ok((Finished { exit: wait(process, launch)?, stderr, flooded: flooded(&stdout) }, stdout))
}

pub fn wait(process: Process, launch: &Launch) -> Result<Exit> {
    process.wait().with_context(|| format!("cannot run {}", launch.command[0].display()))
}

/// Standard input that ends at once.
pub fn no_input() -> io::Result<Handle> {
    Ok(io::pipe()?.0.into())
}

/// Our end of a pipe that a process writes to.
pub struct Source(Option<PipeReader>);

impl Source {
    pub fn pipe() -> io::Result<(Self, Handle)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self(Some(reader)), writer.into()))
    }

    pub fn watch(&self) -> Watch<'_> {
        Watch::reading(self.0.as_ref())
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn close(&mut self) {
        self.0 = None;
    }

    /// Reads once, which blocks unless the pipe is ready.
    pub fn read(&mut self, mut keep: impl FnMut(&[u8])) -> io::Result<()> {
        thread_local!(static BUFFER: std::cell::RefCell<Vec<u8>> = vec![0; CHUNK_BYTES].into());
        let Some(pipe) = &mut self.0 else { return Ok(()) };
        BUFFER.with_borrow_mut(|buffer| pipe.read(buffer).inspect(|&len| keep(&buffer[..len]))).map(
            |len| {
                if len == 0 {
                    self.close();
                }
            },
        )
    }

    /// Reads what a process that has ended left in the pipe.
    pub fn drain(&mut self, mut keep: impl FnMut(&[u8])) -> io::Result<()> {
        while self.is_open() && os::wait_for([self.watch()], Duration::ZERO)? == [true] {
            self.read(&mut keep)?;
        }
        self.close();
        Ok(())
    }
}
