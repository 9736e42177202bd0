//! How long cheap requests wait on two workers while four clients send the costliest batches.

#[path = "../tests/support/mod.rs"]
mod support;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use support::SAMPLES;
use support::batches::costly_batches;
use support::http::{post, reply_times};
use support::process::ServerProcess;
use support::recipe::batch_of_50;

const HEAVY_CLIENTS: usize = 4;

fn main() {
    let server = ServerProcess::start(&["--workers", "2"]);
    let address = server.address;
    let cheap = [
        ("sample 1", post("/v1/simulate", SAMPLES[0].0), 500),
        ("a wrong batch of 50", batch_of_50(address, |answer| answer + 1), 100),
    ];
    for batch in costly_batches() {
        let (name, costly) = (batch.name, batch.request());
        let alone = reply_times(address, &costly, 5)[2];
        println!("{name}: {alone:.0?} alone");
        let is_done = AtomicBool::new(false);
        thread::scope(|scope| {
            for _ in 0..HEAVY_CLIENTS {
                scope.spawn(|| {
                    while !is_done.load(Relaxed) {
                        assert_eq!(costly.send_to(address).status, 200);
                    }
                });
            }
            for (name, request, count) in &cheap {
                let times = reply_times(address, request, *count);
                let [median, high] = [50, 99].map(|percent| times[count * percent / 100 - 1]);
                let share = |time: Duration| alone.as_secs_f64() / time.as_secs_f64();
                println!(
                    "  {name:<20} median {median:>8.2?} = 1/{:.1}, 99th percentile {high:>8.2?} = 1/{:.1}",
                    share(median),
                    share(high)
                );
            }
            is_done.store(true, Relaxed);
        });
    }
}
