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

#[cfg(unix)]
#[test]
fn the_linker_gets_no_path_that_is_too_long_for_windows() {
    use std::os::unix::fs::PermissionsExt;
    const ROOT_LENGTH: usize = 70;
    let (sandbox, name) = (Sandbox::new(), "n".repeat(40));
    let real_linker = gavel_os::programs::find("cc").unwrap();
    let log = sandbox.path("arguments.txt");
    let script =
        format!("#!/bin/sh\nprintf '%s\\n' \"$@\" >> {log:?}\nexec {real_linker:?} \"$@\"\n");
    sandbox.write("bin/cc", script);
    std::fs::set_permissions(sandbox.path("bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    sandbox.problem(&name, r#"writeln!(writer, "1")?;"#);
    sandbox.case(&name, "a", "1\n", "2\n");
    sandbox.write(&format!("crates/{name}/build.rs"), "fn main() {}");
    let commands: [&[&str]; 4] =
        [&["test", &name], &["test-all", "--checked"], &["add-checker", &name], &["test-all"]];
    for args in commands {
        Run::of(sandbox.command(args).env("PATH", &path), "");
    }
    let arguments = sandbox.read("arguments.txt");
    let below_root =
        arguments.lines().filter_map(|it| it.find("/target/gavel/").map(|at| &it[at..]));
    // Windows resolves `..` before it counts.
    let longest = below_root.map(|it| it.replace("/stub/..", "")).max_by_key(String::len).unwrap();
    assert!(arguments.contains("_checker") && ROOT_LENGTH + longest.len() < 260, "{longest}");
}
