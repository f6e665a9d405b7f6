//! Drives the real `gavel` binary on temporary workspaces.

mod bundle;
mod cache;
mod checkers;
mod compare;
mod discovery;
mod import_folders;
mod import_payloads;
mod interactors;
mod limits;
mod listen;
mod manual;
mod reports;
mod sandbox;
mod scaffold;
mod shrink;
mod signals;
mod stress;
mod watch;
