//! `set`.

use crate::cli::Set;
use anyhow::{Context, Result, ensure};
use gavel_import::config_edit;
use gavel_os::{files, ui};
use gavel_stress::described;
use gavel_text::escape;
use gavel_workspace::Workspace;
use gavel_workspace::cases::Suite;
use gavel_workspace::store::Store;

pub fn set(workspace: &Workspace, args: &Set) -> Result<u8> {
    let (name, settings) = match args.words.split_first() {
        Some((first, rest)) if !first.contains('=') => (Some(first.as_str()), rest),
        _ => (None, args.words.as_slice()),
    };
    ensure!(!settings.is_empty(), "say what to set, such as time-limit=3s or tolerance=1e-6");
    let problem = super::choose(workspace, name)?;
    let mut pairs = Vec::new();
    for setting in settings {
        let advice = || format!("write `{setting}` as KEY=VALUE; nothing was changed");
        pairs.push(setting.split_once('=').with_context(advice)?);
    }
    if let Some((_, typed)) = pairs.iter().find(|(key, _)| key.trim() == "input-format") {
        let value = typed.parse::<toml::Value>().ok();
        let text = value.as_ref().and_then(toml::Value::as_str).unwrap_or(typed);
        described::vetted(text, &Suite::load_or_empty(&problem.name)?.cases)
            .context("nothing was changed")?;
    }
    let path = config_edit::set(&mut Store::open(workspace)?, &problem.name, &pairs)
        .context("nothing was changed")?;
    ui::print(escape(format!("set {} in {}", settings.join(" and "), files::shown(&path))));
    described::set_aside_misfits(workspace, &problem.name).map(|()| 0)
}
