//! `new`.

use crate::cli::New;
use crate::scaffold::{self, Settings};
use crate::ui;
use crate::workspace::Workspace;
use anyhow::Result;

pub fn new(workspace: &Workspace, args: New) -> Result<u8> {
    let New { name, title, url, time_limit, memory_limit, input_file, output_file } = args;
    let settings = Settings {
        title,
        url,
        time_limit,
        memory_limit,
        input_file,
        output_file,
        ..Settings::default()
    };
    scaffold::create_problem(workspace, &name, &settings, |_| Ok(()))?;
    let program = ui::program();
    ui::print(format!(
        "created crates/{name} and cases/{name}\n\
         next: write `solve` in crates/{name}/src/lib.rs, paste a sample into `{program} add-case {name}`,\n      \
         then run `{program} test {name}`"
    ));
    Ok(0)
}
