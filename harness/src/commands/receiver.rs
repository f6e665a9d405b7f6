//! Makes problems of what the browser extension sends.

use super::import::announce;
use super::warm_up::WarmUp;
use crate::cli::Listen;
use crate::commands::WRONG_CALL;
use anyhow::{Result, bail};
use gavel_import::companion::Payload;
use gavel_import::scaffold::{self, Template};
use gavel_import::{self as import, Stored, server};
use gavel_os::{self as os, PATIENCE, programs, ui};
use gavel_workspace::Workspace;
use std::collections::HashMap;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

/// The extension marks no end of a contest, and sends nothing twice.
const BATCH_SILENCE: Duration = Duration::from_secs(30);

pub struct Receiver<'a> {
    workspace: &'a Workspace,
    args: &'a Listen,
    warm_up: &'a WarmUp,
    pub editor: Option<Vec<String>>,
    inbox: server::Inbox,
    /// By the id of the batch.
    unfinished: HashMap<String, BatchProgress>,
    last_arrival: Instant,
}

struct BatchProgress {
    received: usize,
    size: usize,
}

pub struct Arrival {
    /// `None` if it could not be stored. The reason has been printed.
    pub name: Option<String>,
}

impl<'a> Receiver<'a> {
    pub fn start(workspace: &'a Workspace, args: &'a Listen, warm_up: &'a WarmUp) -> Result<Self> {
        Template::choose(args.template.name.as_deref(), None)?;
        let editor = args.open.as_deref().map(programs::editor_command).transpose()?;
        let inbox = server::start(args.port)?;
        ui::print(format!(
            "listening on port {}; press Competitive Companion's button on a problem or contest",
            inbox.port
        ));
        let (unfinished, last_arrival) = (HashMap::new(), Instant::now());
        Ok(Self { workspace, args, warm_up, editor, inbox, unfinished, last_arrival })
    }

    pub fn run(mut self) -> Result<u8> {
        let mut exit_code = 0;
        while !os::interrupted() {
            match self.take(PATIENCE) {
                Ok(Some(arrival)) => {
                    if arrival.name.is_none() {
                        exit_code = WRONG_CALL;
                    }
                    if self.args.once && self.unfinished.is_empty() {
                        self.inbox.close();
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
                _ if self.args.once && !self.unfinished.is_empty() && !self.awaits_more() => {
                    self.inbox.close()
                }
                _ => {}
            }
        }
        if let Some(BatchProgress { received, size }) =
            self.unfinished.values().next().filter(|_| self.args.once)
        {
            bail!("only {received} of {size} problems came; listen again and resend the contest");
        }
        Ok(exit_code)
    }

    pub fn take_if_waiting(&mut self) -> Option<Arrival> {
        self.take(Duration::ZERO).ok()?
    }

    /// Whether the rest of a contest is on its way.
    pub fn awaits_more(&self) -> bool {
        !self.unfinished.is_empty() && self.last_arrival.elapsed() < BATCH_SILENCE
    }

    /// `None` for a request that was refused.
    fn take(&mut self, patience: Duration) -> Result<Option<Arrival>, RecvTimeoutError> {
        let delivery = self.inbox.deliveries.recv_timeout(patience)?;
        let Ok(payload) =
            delivery.inspect_err(|cause| ui::warning(format!("refused a request: {cause}")))
        else {
            return Ok(None);
        };
        if let Some(batch) = &payload.batch {
            let first = BatchProgress { received: 0, size: batch.size };
            self.unfinished.entry(batch.id.clone()).or_insert(first).received += 1;
            self.unfinished.retain(|_, batch| batch.received < batch.size);
        }
        let title = gavel_text::clip(&payload.name, 80);
        let stored = self
            .store(payload)
            .inspect_err(|error| ui::error(format!("cannot import {title}: {error:#}")));
        self.last_arrival = Instant::now();
        Ok(Some(Arrival { name: stored.ok().map(|stored| stored.name) }))
    }

    fn store(&self, payload: Payload) -> Result<Stored> {
        let template = self.args.template.name.as_deref();
        let stored = import::store(self.workspace, payload.into_package(), None, template)?;
        announce(self.workspace, &stored)?;
        if let Some(editor) = self.editor.as_ref().filter(|_| stored.created) {
            programs::open_in(
                editor,
                &self.workspace.root.join(scaffold::solution_file(&stored.name)),
            );
        }
        if !self.args.once {
            self.warm_up.request(&stored.name);
        }
        Ok(stored)
    }
}
