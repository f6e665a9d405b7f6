//! `listen`, on a port that the system picks.

use crate::import_payloads::payload;
use crate::sandbox::Sandbox;
use serde_json::json;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

pub fn send(host: &str, port: u16, request: &str) -> String {
    let mut stream = TcpStream::connect((host, port)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply.split(' ').nth(1).unwrap().to_owned()
}

pub fn post(origin: &str, body: &str) -> String {
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

#[test]
fn a_contest_arrives_whatever_else_does() {
    let sandbox = Sandbox::new();
    let listening = sandbox.start(&["listen", "--port", "0", "--once"]);
    let port: u16 =
        listening.wait_for("listening on port ").split(';').next().unwrap().parse().unwrap();
    let problem = |letter: &str| {
        let mut problem =
            payload(letter, &format!("https://codeforces.com/contest/7/problem/{letter}"));
        problem["batch"] = json!({"id": "one", "size": 2});
        problem.to_string()
    };
    let mut stalled = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stalled.write_all(b"POST / HTTP/1.1\r\nContent-Length: 10\r\n\r\n{").unwrap();
    for (request, status) in [
        (post("https://page.example", &problem("X")), "403"),
        (post("null", &problem("X")), "403"),
        (post("moz-extension://id", "{"), "400"),
        (post("moz-extension://id", &"[".repeat(100_000)), "400"),
        ("POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n".into(), "413"),
        ("GET / HTTP/1.1\r\n\r\n".into(), "405"),
        ("\u{1}\u{2}\r\n\r\n".into(), "400"),
    ] {
        assert_eq!(send("127.0.0.1", port, &request), status);
    }
    sandbox.run(&["listen", "--port", &port.to_string()]).exits(2).says_on_stderr("cannot listen");

    let second_host = if TcpListener::bind(("::1", 0)).is_ok() { "::1" } else { "127.0.0.1" };
    for (host, letter) in [("127.0.0.1", "A"), (second_host, "B")] {
        assert_eq!(send(host, port, &post("chrome-extension://id", &problem(letter))), "200");
    }
    listening.finish().exits(0).says("it came from a web page");
    assert_eq!(sandbox.list("cases"), ["cf7a", "cf7b"]);
}

#[test]
fn all_that_was_accepted_is_made() {
    let sandbox = Sandbox::new();
    let listening = sandbox.start(&["listen", "--port", "0", "--once"]);
    let port = listening.wait_for("listening on port ").split(';').next().unwrap().parse().unwrap();
    for (contest, letter) in [(2, "A"), (3, "A"), (2, "B"), (3, "B")] {
        let mut problem =
            payload(letter, &format!("https://codeforces.com/contest/{contest}/problem/{letter}"));
        problem["batch"] = json!({"id": contest.to_string(), "size": 2});
        assert_eq!(
            send("127.0.0.1", port, &post("moz-extension://id", &problem.to_string())),
            "200"
        );
    }
    listening.finish().exits(0);
    assert_eq!(sandbox.list("cases"), ["cf2a", "cf2b", "cf3a", "cf3b"]);
}
