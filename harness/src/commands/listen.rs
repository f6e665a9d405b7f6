//! `listen`.

use super::import::announce;
use crate::cancel::PATIENCE;
use crate::cli::Listen;
use crate::import::companion::Batch;
use crate::import::{self, server};
use crate::workspace::Workspace;
use crate::{os, text, ui};
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

/// The extension marks no end of a contest, and sends nothing twice.
const BATCH_SILENCE: Duration = Duration::from_secs(30);

pub fn listen(workspace: &Workspace, args: &Listen) -> Result<u8> {
    let (port, deliveries) = server::start(args.port)?;
    ui::print(format!(
        "listening on port {port}; press Competitive Companion's button on a problem or contest"
    ));
    let (mut awaited, mut received) = (None::<Batch>, 0);
    let (mut last, mut code) = (Instant::now(), 0);
    while !os::interrupted() {
        let payload = match deliveries.recv_timeout(PATIENCE) {
            Ok(Ok(payload)) => payload,
            Ok(Err(cause)) => {
                ui::warning(format!("refused a request: {cause}"));
                continue;
            }
            Err(_) => {
                if let Some(Batch { size, .. }) = &awaited {
                    ensure!(
                        last.elapsed() < BATCH_SILENCE,
                        "only {received} of {size} problems came; listen again and resend the contest"
                    );
                }
                continue;
            }
        };
        let batch = payload.batch.clone().unwrap_or(Batch { id: String::new(), size: 1 });
        let title = text::clip(&payload.name, 80);
        let stored = import::store(workspace, payload.into_package(), None);
        if let Err(error) = stored.and_then(|stored| announce(workspace, &stored)) {
            ui::error(error.context(format!("cannot import {title}")));
            code = crate::WRONG_CALL;
        }
        if args.once && awaited.get_or_insert(batch.clone()).id == batch.id {
            (received, last) = (received + 1, Instant::now());
            if received >= batch.size {
                break;
            }
        }
    }
    Ok(code)
}
