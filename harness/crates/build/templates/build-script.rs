fn main() {
    let dir = std::path::Path::new({{dir}});
    let status = std::process::Command::new({{program}})
        .current_dir(dir)
        .env("CARGO_MANIFEST_DIR", dir)
        .env("CARGO_MANIFEST_PATH", dir.join("Cargo.toml"))
        .status()
        .expect("cannot start the build script");
    std::process::exit(status.code().unwrap_or(1));
}
