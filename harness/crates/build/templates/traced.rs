// The `main` of a second look. It runs `solve` as `contest::main` does, and logs how much had been
// written and read at each turn. `grade/trace.rs` in `gavel-judge` reads the log.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Stdin, Stdout, Write};

const WRITE: u64 = 0;
const FLUSH: u64 = 1;
const END: u64 = 2;

struct Log {
    file: File,
    read: Cell<u64>,
    written: Cell<u64>,
    /// How much had been read at the last write, unless a flush came after it.
    noted: Cell<Option<u64>>,
}

impl Log {
    fn note(&self, event: u64) {
        let words = [event, self.written.get(), self.read.get()].map(u64::to_le_bytes);
        let _ = (&self.file).write_all(&words.concat());
        self.noted.set(if event == WRITE { Some(self.read.get()) } else { None });
    }
}

struct Reader(BufReader<Stdin>, &'static Log);

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.read.set(self.1.read.get() + len as u64);
        Ok(len)
    }
}

impl BufRead for Reader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.1.read.set(self.1.read.get() + len as u64);
        self.0.consume(len);
    }
}

struct Writer(BufWriter<Stdout>, &'static Log);

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() && self.1.noted.get() != Some(self.1.read.get()) {
            self.1.note(WRITE);
        }
        let len = self.0.write(bytes)?;
        self.1.written.set(self.1.written.get() + len as u64);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.note(FLUSH);
        self.0.flush()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// Is dropped after a return or a panic, and not after `process::exit`.
struct Ending(&'static Log);

impl Drop for Ending {
    fn drop(&mut self) {
        self.0.note(END);
    }
}

fn main() {
    let file = File::create(std::env::var_os("GAVEL_TRACE").unwrap()).unwrap();
    let log = Log { file, read: Cell::new(0), written: Cell::new(0), noted: Cell::new(None) };
    let log: &'static Log = Box::leak(Box::new(log));
    let ending = Ending(log);
    let reader = Reader(BufReader::with_capacity(64 << 10, io::stdin()), log);
    let writer = Writer(BufWriter::with_capacity(64 << 10, io::stdout()), log);
    let solved = {{crate}}::solve(reader, writer);
    drop(ending);
    if let Err(error) = solved {
        eprintln!("error: {}", error);
        std::process::exit(1);
    }
}
