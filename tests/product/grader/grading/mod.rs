//! `grade`. They need Landlock, gcc and Python, and the ignored ones the other languages.

mod candidates;
mod class;
mod confinement;
mod edits;
mod exports;
mod feedback;
mod first_message;
mod further_runs;
mod hiding;
mod languages;
mod learners;
mod left_out;
mod limits;
mod machine_faults;
mod one_report;
mod own_tests;
mod programs;
mod record;
mod rerun;
mod results;
mod running;
mod same_code;
mod submissions;
mod table;
mod tools;
mod upgrading;
