//! The service: the puzzle, what is right, and the routes.

mod clues;
mod contract;
mod deadlines;
mod engine;
mod hidden_suite;
mod judging;
mod lessons;
mod lifecycle;
mod limits;
mod reading;
mod sharing;
mod simulating;
mod slips;
mod suite;
mod suspects;
mod validating;
