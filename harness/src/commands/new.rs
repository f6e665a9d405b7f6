//! `new`.

use crate::cli::New;
use crate::scaffold;
use crate::ui;
use crate::workspace::Workspace;
use crate::workspace::config::Config;
use crate::workspace::store::Store;
use anyhow::Result;

pub fn new(workspace: &Workspace, args: New) -> Result<u8> {
    let New { name, title, url, time_limit, memory_limit, input_file, output_file } = args;
    let settings = Config {
        title,
        url,
        time_limit,
        memory_limit,
        input_file,
        output_file,
        ..Config::default()
    };
    scaffold::create_problem(&mut Store::open(workspace)?, &name, &settings, |_, _| Ok(()))?;
    let program = crate::invocation::program();
    ui::print(format!(
        "created crates/{name} and cases/{name}\n\
         next: write `solve` in crates/{name}/src/lib.rs, paste a sample into `{program} add-case {name}`,\n      \
         then run `{program} test {name}`"
    ));
    Ok(0)
}
