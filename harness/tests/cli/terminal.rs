//! Runs `gavel` on a pseudo-terminal of 80 by 24, with a stand-in for the browser.

use crate::sandbox::{Sandbox, eventually};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::ptr::null_mut;
use std::sync::{Arc, Mutex};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";
pub const FOOTER: &str = "q quit";

pub struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    printed: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        let mut ends = [0; 2];
        // SAFETY: the call fills in two new descriptors, which have no other owner.
        let [keyboard, device] = unsafe {
            assert_eq!(
                libc::openpty(&mut ends[0], &mut ends[1], null_mut(), null_mut(), &raw mut size),
                0
            );
            ends.map(|end| File::from_raw_fd(end))
        };
        let mut command = sandbox.command(args);
        command
            .stdin(device.try_clone().unwrap())
            .stdout(device.try_clone().unwrap())
            .stderr(device.try_clone().unwrap());
        // As over SSH, so that the terminal gets what is copied.
        command.env("SSH_CONNECTION", "1").env_remove("DISPLAY").env("TERM", "xterm");
        command.env("BROWSER", "sh record.sh pages");
        // SAFETY: both calls are safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            })
        };
        let printed = Arc::new(Mutex::new(Vec::new()));
        let mut screen = keyboard.try_clone().unwrap();
        let sink = Arc::clone(&printed);
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                sink.lock().unwrap().extend(&bytes[..count]);
            }
        });
        Self { child: command.spawn().unwrap(), keyboard, device, printed }
    }

    pub fn raw_screen(&self) -> String {
        let printed = String::from_utf8_lossy(&self.printed.lock().unwrap()).into_owned();
        printed.rsplit(CLEAR_SCREEN).next().unwrap().to_owned()
    }

    /// What a carriage return has overwritten is gone, and so are the lines that were erased.
    pub fn screen(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for line in self.raw_screen().split("\r\n") {
            if let Some((before, _)) = line.split_once("A\x1b[J") {
                let erased: usize = before.rsplit('[').next().unwrap().parse().unwrap();
                lines.truncate(lines.len().saturating_sub(erased));
            }
            lines.push(anstream::adapter::strip_str(line.rsplit('\r').next().unwrap()).to_string());
        }
        lines
    }

    /// Waits for a screen that shows all of `texts`, and checks that it fits.
    #[track_caller]
    pub fn shows(&self, texts: &[&str]) -> String {
        let seen = eventually(|| texts.iter().all(|text| self.screen().join("\n").contains(text)));
        let lines = self.screen();
        assert!(seen, "no {texts:?} in\n{}", lines.join("\n"));
        assert!(
            lines.len() <= 24 && lines.iter().all(|line| line.chars().count() <= 80),
            "{lines:#?}"
        );
        lines.join("\n")
    }

    pub fn press(&mut self, key: &str) {
        self.keyboard.write_all(key.as_bytes()).unwrap();
    }

    pub fn paste(&mut self, text: &str) {
        self.press(&format!("\x1b[200~{text}\x1b[201~"));
    }

    pub fn describe(&mut self, text: &str) {
        self.press("d");
        self.shows(&["type a description"]);
        self.paste(text);
        self.shows(&[&format!("> {text}")]);
        self.press("\r");
    }

    /// The port that `listen` has named.
    pub fn port(&self) -> u16 {
        let greeting = self.shows(&["listening on port ", FOOTER]);
        greeting.split(['t', ';']).find_map(|part| part.trim().parse().ok()).unwrap()
    }

    pub fn echoes_lines(&self) -> bool {
        // SAFETY: `termios` is plain integers, and the call only fills it in.
        let mode = unsafe {
            let mut mode: libc::termios = std::mem::zeroed();
            libc::tcgetattr(self.device.as_raw_fd(), &mut mode);
            mode
        };
        mode.c_lflag & libc::ECHO != 0 && mode.c_lflag & libc::ICANON != 0
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()));
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
