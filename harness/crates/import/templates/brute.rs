fn brute(_reader: impl BufRead, _writer: impl Write) -> Result<()> {
    Err("it is not written yet".into())
}
