//! Just enough HTTP to take the extension's POSTs, on the loopback addresses alone.

use super::companion::Payload;
use anyhow::{Context, Result, anyhow, bail};
use gavel_os::files;
use parking_lot::Mutex;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// The extension posts to all of these. Editors tend to hold the last two.
const DEFAULT_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// How long to keep reading after a refusal. Closing on unread data would lose the reply.
const LINGER: Duration = Duration::from_secs(1);

/// A problem, or why a request was refused.
pub(crate) type Delivery = Result<Payload, String>;

/// An HTTP status and its cause.
struct Refusal(&'static str, String);

/// `None` once nothing more is taken.
type Gate = Mutex<Option<Sender<Delivery>>>;

pub struct Inbox {
    pub port: u16,
    pub deliveries: Receiver<Delivery>,
    gate: Arc<Gate>,
}

impl Inbox {
    /// Later problems are refused, so that `deliveries` ends with the last that was accepted.
    pub fn close(&self) {
        self.gate.lock().take();
    }
}

/// Requests are answered from other threads, whether or not anyone receives.
pub fn start(port: Option<u16>) -> Result<Inbox> {
    let listeners = match port {
        // The port that the system picks for one address may be taken on the other.
        Some(0) => bind(0).or_else(|_| bind(0)).context("cannot listen")?,
        Some(port) => bind(port).map_err(|error| {
            anyhow!("cannot listen on port {port}: {error}; without --port, a free one is chosen")
        })?,
        None => match DEFAULT_PORTS.into_iter().find_map(|port| bind(port).ok()) {
            Some(listeners) => listeners,
            None => bail!(
                "all of the extension's ports are taken; add another in its options and pass --port"
            ),
        },
    };
    let port = listeners[0].local_addr()?.port();
    let (sender, deliveries) = mpsc::channel();
    let gate = Arc::new(Mutex::new(Some(sender)));
    for listener in listeners {
        let gate = Arc::clone(&gate);
        thread::spawn(move || {
            for stream in listener.incoming() {
                let gate = Arc::clone(&gate);
                let serve = |stream| thread::Builder::new().spawn(move || serve(stream, &gate));
                if stream.and_then(serve).is_err() {
                    // Out of files or threads, until stalled requests time out.
                    thread::sleep(gavel_os::PATIENCE);
                }
            }
        });
    }
    Ok(Inbox { port, deliveries, gate })
}

/// The browser may pick either address, so a port is no use if another program holds one of them.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        // This machine has no IPv6.
        Err(_) => Ok(vec![first]),
    }
}

fn serve(stream: TcpStream, gate: &Gate) {
    let mut client = Client { stream, deadline: Instant::now() + REQUEST_TIME };
    let Some(request) = client.request().transpose() else { return };
    // The reply releases a contest's next problem, which must not overtake this one.
    let sender = gate.lock();
    let (status, body) = match &request {
        _ if sender.is_none() => ("503 Service Unavailable", "it has stopped listening\n".into()),
        Ok(_) => ("200 OK", String::new()),
        Err(Refusal(status, cause)) => (*status, format!("{cause}\n")),
    };
    let reply = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    _ = client.stream.write_all(reply.as_bytes());
    if let Some(sender) = sender.as_ref() {
        _ = sender.send(request.map_err(|refusal| refusal.1));
    }
    drop(sender);
    _ = client.stream.shutdown(Shutdown::Write);
    client.deadline = Instant::now() + LINGER;
    _ = io::copy(&mut client, &mut io::sink());
}

struct Client {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Client {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        self.stream.read(buffer)
    }
}

impl Client {
    /// `None` for a connection that says nothing; browsers open such in advance.
    fn request(&mut self) -> Result<Option<Payload>, Refusal> {
        let unfinished = || Refusal("408 Request Timeout", "it stopped before its end".into());
        let malformed = |cause: String| Refusal("400 Bad Request", cause);
        let mut bytes = Vec::new();
        let mut chunk = [0; 8 << 10];
        let (start, length) = loop {
            match self.read(&mut chunk).unwrap_or(0) {
                0 if bytes.is_empty() => return Ok(None),
                0 => return Err(unfinished()),
                len => bytes.extend(&chunk[..len]),
            }
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            match head
                .parse(&bytes)
                .map_err(|error| malformed(format!("it is not HTTP: {error}")))?
            {
                httparse::Status::Complete(start) => break (start, self.admit(&head)?),
                _ if bytes.len() > MAX_HEAD_BYTES => {
                    return Err(malformed("its headers pass the limit of 64 KiB".into()));
                }
                _ => {}
            }
        };
        let mut body = Vec::new();
        let read = (&bytes[start..]).chain(self).take(length).read_to_end(&mut body);
        if !read.is_ok_and(|len| len as u64 == length) {
            return Err(unfinished());
        }
        let payload = std::str::from_utf8(&body).map_err(Into::into).and_then(Payload::parse);
        payload.map(Some).map_err(|error| {
            malformed(format!("it is not a problem: {}", gavel_text::clip(error.to_string(), 200)))
        })
    }

    /// Returns the length of the body.
    fn admit(&mut self, head: &httparse::Request) -> Result<u64, Refusal> {
        let header = |name: &str| {
            let found = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| String::from_utf8_lossy(header.value))
        };
        // Any page that the user visits can post here, and browsers then always name its origin.
        if let Some(origin) = header("Origin")
            && !origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
        {
            let cause = format!("it came from a web page, {}", gavel_text::clip(&*origin, 100));
            return Err(Refusal("403 Forbidden", cause));
        }
        if head.method != Some("POST") {
            return Err(Refusal("405 Method Not Allowed", "it is not a POST".into()));
        }
        let length = header("Content-Length").and_then(|length| length.trim().parse().ok());
        let length =
            length.ok_or(Refusal("411 Length Required", "it has no Content-Length".into()))?;
        if length > files::MAX_TEXT_BYTES {
            return Err(Refusal("413 Content Too Large", "it passes the limit of 16 MiB".into()));
        }
        if header("Expect").is_some() {
            _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        Ok(length)
    }
}
