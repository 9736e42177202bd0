//! The product as its users meet it: over sockets, and as a command.

#[path = "../support/mod.rs"]
mod support;

mod beginners;
#[cfg(target_os = "linux")]
mod child_processes;
mod clues;
mod commands;
mod contract;
mod deadlines;
mod engine;
mod fair_running;
mod grading;
mod harness;
mod hidden_suite;
mod judging;
mod lessons;
mod lifecycle;
mod limits;
mod mutants;
mod protocols;
mod reading;
mod running;
mod server;
mod sharing;
mod shrinking;
mod simulating;
mod slips;
mod snapshots;
mod suite;
mod suspects;
mod testing;
mod validating;
