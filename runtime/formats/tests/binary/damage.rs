//! Files that are cut short or damaged.

use opfit::Checker;
use opfit_formats::{Syntax, read};

use crate::outline::all_ops;
use crate::{MODEL, WILD};

#[test]
fn every_truncation_is_an_error() {
    for (name, bytes) in MODEL.iter().chain(WILD) {
        for len in 0..bytes.len() {
            assert!(read(&bytes[..len]).is_err(), "{name} cut to {len} bytes");
        }
    }
}

#[test]
fn damage_never_panics() {
    let mut state: u64 = 0x5eed;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    let (mut read_anyway, mut refused) = (0, 0);
    for (_, bytes) in MODEL.iter().chain([&WILD[0], &WILD[6]]) {
        for _ in 0..500 {
            let mut damaged = bytes.to_vec();
            for _ in 0..=random() % 3 {
                let at = 8 + random() % (bytes.len() - 8);
                damaged[at] = [0, 0xff, damaged[at] ^ 2, random() as u8][random() % 4];
            }
            let Ok(mut model) = read(&damaged) else {
                refused += 1;
                continue;
            };
            read_anyway += 1;
            for op in all_ops(model.graph()) {
                model.graph().location(op).map(|location| model.layer(location));
            }
            Checker::for_inference().check(model.graph());
            opfit::rewrite::canonicalize(model.graph_mut());
            _ = model.print(Syntax::Llvm24, &mut std::io::sink());
        }
    }
    assert!(read_anyway > 300 && refused > 300, "{read_anyway} read, {refused} refused");
}
