//! The commands that run no program.

mod commands;
mod protocols;
