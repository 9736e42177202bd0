//! The product as its users meet it: over sockets, and as a command.

#[path = "../support/mod.rs"]
mod support;

mod cli;
mod grader;
mod harness;
mod mutants;
mod server;
mod service;
mod snapshots;
