//! `grade`. All but `languages` need only gcc.

mod class;
mod confinement;
mod feedback;
mod languages;
mod limits;
mod results;
mod submissions;
