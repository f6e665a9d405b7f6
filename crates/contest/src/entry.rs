mod stack;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::{process, thread};

const BUFFER_BYTES: usize = 64 << 10;

type Input = BufReader<Box<dyn Read>>;

/// Buffered output that is flushed when dropped.
pub struct Output(BufWriter<Box<dyn Write>>);

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush().unwrap_or_else(|error| fail(&error));
    }
}

/// Runs `solve` on the standard streams, with a large stack.
pub fn main<E: Display>(solve: fn(Input, Output) -> Result<(), E>) {
    main_with_files(solve, None, None);
}

/// Like [`main`], for problems that name an input or output file.
pub fn main_with_files<E: Display>(
    solve: fn(Input, Output) -> Result<(), E>,
    input: Option<&str>,
    output: Option<&str>,
) {
    let solve = |reader, writer| solve(reader, writer).unwrap_or_else(|error| fail(&error));
    start(&solve, input, output);
}

/// Not generic, so that no edit compiles it again.
fn start(solve: &(dyn Fn(Input, Output) + Sync), input: Option<&str>, output: Option<&str>) {
    let run = || {
        let opened = |name: &str, file: io::Result<File>| {
            Box::new(file.unwrap_or_else(|error| fail(&format!("{name}: {error}"))))
        };
        // Stdin stays unlocked, so that readers such as proconio can take it.
        let input: Box<dyn Read> = match input {
            Some(name) => opened(name, File::open(name)),
            None => Box::new(io::stdin()),
        };
        let output: Box<dyn Write> = match output {
            Some(name) => opened(name, File::create(name)),
            None => Box::new(io::stdout()),
        };
        let reader = BufReader::with_capacity(BUFFER_BYTES, input);
        let writer = Output(BufWriter::with_capacity(BUFFER_BYTES, output));
        solve(reader, writer);
    };
    let Some(stack) = stack::thread_bytes() else { return run() };
    let solver = thread::Builder::new().name("solve".into()).stack_size(stack as usize);
    thread::scope(|scope| match solver.spawn_scoped(scope, run) {
        Ok(solver) => solver.join().unwrap_or_else(|_| process::exit(101)),
        // Some judges allow no threads.
        Err(_) => run(),
    });
}

fn fail(error: &dyn Display) -> ! {
    eprintln!("error: {error}");
    process::exit(1)
}
