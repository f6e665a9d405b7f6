pub fn bundle(_: &crate::workspace::Workspace, _: &crate::cli::Bundle) -> anyhow::Result<u8> {
    anyhow::bail!("not built yet")
}
