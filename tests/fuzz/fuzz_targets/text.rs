//! Fuzzes the text reader, and all that follows it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| opfit_fuzz::exercise(
    bytes,
    opfit_formats::Format::Text
));
