//! `listen`.

use super::receiver::Receiver;
use super::warm_up::WarmUp;
use crate::cli::Listen;
use anyhow::Result;
use gavel_workspace::Workspace;

pub fn listen(workspace: &Workspace, args: &Listen) -> Result<u8> {
    WarmUp::beside(workspace, |warm_up| {
        let receiver = Receiver::start(workspace, args, warm_up)?;
        match args.watch {
            true => super::watch::watch_and_receive(workspace, receiver, warm_up),
            false => receiver.run(),
        }
    })
}
