name: test
on: [push, pull_request]

jobs:
  readme-commands:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        rust: [stable]
        include:
          - os: ubuntu-latest
            rust: "1.89"
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: ${{ matrix.rust }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal --component clippy --no-self-update
      - run: cargo xtask test-all
      - run: cargo test --workspace --tests

  lints:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile default --no-self-update
      - run: cargo +stable fmt --check
      - run: cargo +stable clippy --workspace --all-targets -- -D warnings
