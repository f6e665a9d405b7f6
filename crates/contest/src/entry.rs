mod stack;

use std::cell::RefCell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::rc::Rc;
use std::{process, thread};

/// The input buffer is zeroed before the first read, so a larger one would slow down small cases.
const INPUT_BYTES: usize = 16 << 10;
const OUTPUT_BYTES: usize = 64 << 10;

type Input = BufReader<Box<dyn Read>>;
type Open<'a, T> = &'a (dyn Fn() -> Box<T> + Sync);

type Buffer = Rc<RefCell<BufWriter<Box<dyn Write>>>>;

/// Buffered output that is flushed when dropped, and before the reader waits for more input.
pub struct Output(Buffer);

/// An interactive judge replies only to what it has been sent.
struct FlushBeforeRead(Box<dyn Read>, Buffer);

impl Read for FlushBeforeRead {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.1.borrow_mut().flush()?;
        self.0.read(bytes)
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush().unwrap_or_else(|error| fail(&error));
    }
}

/// Runs `solve` on the standard streams, with a large stack.
pub fn main<E: Display>(solve: fn(Input, Output) -> Result<(), E>) {
    start(&reporting(solve), &stdin, &stdout);
}

/// Like [`main`], for problems that name an input or output file.
pub fn main_with_files<E: Display>(
    solve: fn(Input, Output) -> Result<(), E>,
    input: Option<&str>,
    output: Option<&str>,
) {
    let opened = |name: &str, file: io::Result<File>| {
        Box::new(file.unwrap_or_else(|error| fail(&format!("{name}: {error}"))))
    };
    let input = || input.map_or_else(stdin, |name| opened(name, File::open(name)));
    let output = || output.map_or_else(stdout, |name| opened(name, File::create(name)));
    start(&reporting(solve), &input, &output);
}

/// Unlocked, so that readers such as proconio can take it.
fn stdin() -> Box<dyn Read> {
    Box::new(io::stdin())
}

fn stdout() -> Box<dyn Write> {
    Box::new(io::stdout())
}

fn reporting<E: Display>(solve: fn(Input, Output) -> Result<(), E>) -> impl Fn(Input, Output) {
    move |reader, writer| solve(reader, writer).unwrap_or_else(|error| fail(&error))
}

/// Not generic, so that no edit compiles it again.
fn start(solve: &(dyn Fn(Input, Output) + Sync), input: Open<dyn Read>, output: Open<dyn Write>) {
    let run = || {
        let input = input();
        let buffer = Rc::new(RefCell::new(BufWriter::with_capacity(OUTPUT_BYTES, output())));
        let input: Box<dyn Read> = Box::new(FlushBeforeRead(input, Rc::clone(&buffer)));
        solve(BufReader::with_capacity(INPUT_BYTES, input), Output(buffer));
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
