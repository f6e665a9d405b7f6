name: test
on: [push, pull_request]

jobs:
  test-all:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Judge every problem that was started
        if: hashFiles('cases/**') != ''
        env:
          GAVEL_GIT: ${{ vars.GAVEL_GIT }}
        run: |
          : "${GAVEL_GIT:?set this repository variable to the URL of the repository of Gavel}"
          curl -fsSL "${GAVEL_GIT%.git}/releases/latest/download/gavel-x86_64-unknown-linux-gnu.tar.gz" |
            tar -xz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/gavel" test-all --skip-unstarted
