//! What Windows and its shells demand, as far as any system can show it.

use crate::sandbox::{Run, Sandbox};

#[test]
fn a_tilde_that_the_shell_passes_on_is_the_home_folder() {
    let sandbox = Sandbox::with(r#"writeln!(writer, "1")?;"#, "1\n", "1\n");
    sandbox.write("home/2.in", "2\n");
    let run = |args: &[&str]| {
        let mut command = sandbox.command(args);
        let home = std::env::home_dir().unwrap();
        for (variable, usual) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
            command.env(variable, std::env::var_os(variable).unwrap_or(home.join(usual).into()));
        }
        command.env("HOME", sandbox.path("home")).env("USERPROFILE", sandbox.path("home"));
        Run::of(&mut command, "").exits(0)
    };
    run(&["init", "~/solutions"]).omits("~");
    run(&["add-case", "p", "--name", "two", "--input=~/2.in"]);
    assert!(sandbox.path("home/solutions/Cargo.toml").exists() && !sandbox.path("~").exists());
    assert_eq!(sandbox.read("cases/p/two.in"), "2\n");
}
