fn brute(reader: impl BufRead, mut writer: impl Write) -> Result<()> {
    let mut source = proconio::source::once::OnceSource::new(reader);
    proconio::input! {
        from &mut source,
        n: usize,
        values: [i64; n],
    }
    writeln!(writer, "{}", values.iter().sum::<i64>())?;
    // Remove this line when the code above solves your problem.
    Err("it is not written yet".into())
}
