//! The Python process that talks to Dask.

use anyhow::{Context, Result, bail};
use gavel_os::{self as os, Cancel, PATIENCE, files, programs, ui};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

const SCRIPT: &str = include_str!("../../templates/client.py");
/// For the cancelling of what is left.
const WIND_UP_TIME: Duration = Duration::from_millis(1500);

/// Is sent the caller's own number for an order, and the JSON of its reply.
pub type Mailbox = Sender<(usize, String)>;

pub struct Link {
    python: Child,
    stdin: Mutex<Option<ChildStdin>>,
    news: Arc<News>,
    orders: AtomicUsize,
}

/// What the thread that reads Python's output has learnt.
#[derive(Default)]
struct News {
    slots: AtomicUsize,
    failure: OnceLock<String>,
    waiting: Mutex<HashMap<usize, (usize, Mailbox)>>,
}

impl Link {
    /// Returns when there is a worker, and all have the right `gavel`.
    pub fn open(address: &str, greeting: &str, scratch: &Path, cancel: &Cancel) -> Result<Self> {
        let script = scratch.join("gavel_client.py");
        let stderr = scratch.join("stderr");
        files::create(&script, SCRIPT.as_bytes())?;
        let mut command =
            Command::new(programs::find("python3").context("--cluster needs Python")?);
        command.arg(script).args([address, greeting]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&stderr)?);
        // It must outlive Ctrl-C, to cancel the cases.
        os::detach(&mut command);
        let mut python = command.spawn().context("cannot start Python")?;
        let stdout = python.stdout.take().context("no pipe")?;
        let news = Arc::<News>::default();
        thread::spawn({
            let news = Arc::clone(&news);
            move || news.follow(stdout, stderr)
        });
        let link = Self {
            stdin: Mutex::new(python.stdin.take()),
            python,
            news,
            orders: AtomicUsize::new(0),
        };
        ui::status("connecting to the cluster");
        while link.slots() == 0 {
            link.check(cancel)?;
            thread::sleep(PATIENCE);
        }
        Ok(link)
    }

    pub fn slots(&self) -> usize {
        self.news.slots.load(Ordering::Relaxed)
    }

    pub fn check(&self, cancel: &Cancel) -> Result<()> {
        cancel.check()?;
        match self.news.failure.get() {
            Some(failure) => bail!("{failure}"),
            None => Ok(()),
        }
    }

    /// `files` are those that workers may ask for from now on, by their digests.
    pub fn send(
        &self,
        orders: Vec<(usize, String)>,
        files: HashMap<String, PathBuf>,
        mailbox: &Mailbox,
    ) {
        let numbered = orders.into_iter().map(|(own_number, order)| {
            let number = self.orders.fetch_add(1, Ordering::Relaxed);
            self.news.waiting.lock().insert(number, (own_number, mailbox.clone()));
            format!("{number} {order}")
        });
        let batch = serde_json::json!({ "orders": Vec::from_iter(numbered), "files": files });
        if let Some(stdin) = self.stdin.lock().as_mut() {
            // If Python has ended, `check` tells why.
            _ = stdin.write_all(format!("{batch}\n").as_bytes());
        }
    }
}

impl News {
    fn follow(&self, stdout: ChildStdout, stderr: PathBuf) {
        for line in BufReader::new(stdout).lines().map_while(Result::ok) {
            match line.split_once(' ').unwrap_or_default() {
                ("slots", count) => {
                    let slots = count.parse().unwrap_or(0);
                    if self.slots.swap(slots, Ordering::Relaxed) > 0 && slots == 0 {
                        ui::warning(
                            "the cluster has no workers left; the run goes on when one joins",
                        );
                    }
                }
                ("note", text) => ui::note(text),
                ("error", text) => {
                    _ = self.failure.set(serde_json::from_str(text).unwrap_or(text.to_owned()))
                }
                (number, reply) => {
                    let waiting =
                        number.parse().ok().and_then(|it| self.waiting.lock().remove(&it));
                    if let Some((own_number, mailbox)) = waiting {
                        _ = mailbox.send((own_number, reply.to_owned()));
                    }
                }
            }
        }
        let said = files::read_text(&stderr).unwrap_or_default();
        _ = self.failure.set(format!("the client for Dask has ended: {}", said.trim()));
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.stdin.lock().take();
        let deadline = Instant::now() + WIND_UP_TIME;
        while self.python.try_wait().is_ok_and(|status| status.is_none())
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(5));
        }
        _ = self.python.kill();
        _ = self.python.wait();
    }
}
