//! No bytes make the reader panic, and whatever it accepts reads back from its canonical text.

#![no_main]

use snake_judge::{Diagnostic, Game, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::new(bytes);
    let mut several = Vec::new();
    let outcome = source.read_each::<Diagnostic>(100, |reading| {
        several.push(reading);
        Ok(())
    });
    assert_eq!(source.read().is_ok(), outcome.is_ok() && several.len() == 1);
    for reading in several {
        let again = Source::new(reading.puzzle.to_string().as_bytes()).read().unwrap();
        assert_eq!((&again.puzzle, again.warnings.len()), (&reading.puzzle, 0));
        assert!(Game::play(&reading.puzzle).ending.end_second < 1 << 53);
    }
});
