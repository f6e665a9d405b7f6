pub fn listen(_: &crate::workspace::Workspace, _: &crate::cli::Listen) -> anyhow::Result<u8> {
    anyhow::bail!("not built yet")
}
