//! One model gives one graph, whichever format holds it.

use opfit_formats::read;

use crate::MODEL;
use crate::outline::{find, outline};

#[test]
fn the_three_readers_agree() {
    let text = read(include_bytes!("fixtures/model.mlir")).unwrap();
    let wanted = outline(text.graph());
    assert_eq!(wanted.len(), 26);
    for (name, bytes) in MODEL {
        let model = read(bytes).unwrap();
        assert!(model.graph().defects().is_empty(), "{name}");
        let found = outline(model.graph());
        assert_eq!(found.len(), wanted.len(), "{name}");
        for (found, wanted) in found.iter().zip(&wanted) {
            assert_eq!(found, wanted, "{name}");
        }
    }
}

#[test]
fn every_format_names_the_layer() {
    for (name, bytes) in MODEL {
        let model = read(bytes).unwrap();
        let location = model.graph().location(find(model.graph(), "tosa.conv2d")).unwrap();
        assert_eq!(model.layer(location).as_deref(), Some("net/conv"), "{name}");
    }
}
