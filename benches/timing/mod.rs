//! Times rivals in alternating rounds, so that changes in the machine's speed affect them alike.

use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
const ROUND: Duration = Duration::from_millis(30);

/// Each rival's median time for one call.
pub fn race<const N: usize>(mut rivals: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (rival, times) in rivals.iter_mut().zip(&mut times) {
            let (started, mut calls) = (Instant::now(), 0);
            while started.elapsed() < ROUND {
                rival();
                calls += 1;
            }
            times.push(started.elapsed() / calls);
        }
    }
    times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2]
    })
}

/// Prints `slow / fast`.
pub fn compare(what: &str, slow: Duration, fast: Duration) {
    let ratio = slow.as_secs_f64() / fast.as_secs_f64();
    println!("{what:<52} {slow:>9.2?} / {fast:>9.2?} = {ratio:>6.2}");
}
