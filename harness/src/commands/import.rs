pub fn import(_: &crate::workspace::Workspace, _: &crate::cli::Import) -> anyhow::Result<u8> {
    anyhow::bail!("not built yet")
}
