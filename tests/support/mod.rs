//! What the tests and the benchmarks share. None of it uses the code under test.

#![allow(dead_code, reason = "each test and benchmark crate uses a part")]

pub mod batches;
pub mod games;
pub mod http;
pub mod plain;
pub mod process;
pub mod programs;
pub mod recipe;
pub mod shapes;
pub mod situations;
pub mod slips;
pub mod text;

pub const SAMPLES: [(&str, i64); 3] = [
    ("6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n", 9),
    ("10\n4\n1 2\n1 3\n1 4\n1 5\n4\n8 D\n10 D\n11 D\n13 L\n", 21),
    ("10\n5\n1 5\n1 3\n1 2\n1 6\n1 7\n4\n8 D\n10 D\n11 D\n13 L\n", 13),
];
