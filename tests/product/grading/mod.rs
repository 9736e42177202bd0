//! `grade`. All but `languages` need only gcc and Python.

mod class;
mod confinement;
mod exports;
mod feedback;
mod languages;
mod limits;
mod machine_faults;
mod programs;
mod results;
mod submissions;
mod table;
mod tools;
