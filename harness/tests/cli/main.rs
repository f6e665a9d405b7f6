//! Drives the real `gavel` binary on temporary workspaces.

mod archives;
mod builds;
mod bundle;
mod cache;
mod checkers;
#[cfg(unix)]
mod cluster;
#[cfg(target_os = "linux")]
mod codeforces_round;
mod compare;
mod compiler;
mod conformance;
#[cfg(unix)]
mod dask;
mod describe;
mod differential;
mod discovery;
mod expectations;
mod extremes;
mod freshness;
mod homes;
mod import_doubts;
mod import_folders;
mod import_payloads;
mod import_privacy;
mod init;
mod interactors;
mod judges;
#[cfg(unix)]
mod kills;

mod layouts;
mod library;
mod listen;
#[cfg(unix)]
mod manual;
mod moving_in;
mod old_work;
mod other_answers;
mod outcomes;
mod own_files;
mod packages;
#[cfg(target_os = "linux")]
mod prompt;
mod quick_builds;
mod reports;
mod round;
mod sandbox;
mod scaffold;
mod scores;
mod second_look;
mod shrink;
#[cfg(unix)]
mod signals;
mod single_tests;
mod slow_version;
mod solutions;
mod statements;
mod stress;
mod templates;
#[cfg(target_os = "linux")]
mod terminal;
mod tour;
mod tune;
mod watch;
#[cfg(target_os = "linux")]
mod watch_keys;
mod windows_rules;
mod writes;
