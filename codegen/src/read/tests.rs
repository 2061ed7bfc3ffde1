//! What a shape accepts, and the place and words of each refusal.

use toml::Spanned;

use super::{Map, shapes};
use crate::{Mistake, Source, versioned};

shapes! {
    struct File {
        _format as "format": i64,
        part: Map<Part> = default,
        extras: Extras = default,
    }

    struct Part {
        kind as "type": Spanned<String>,
        bits: Option<u8>,
        range: Option<(i64, i64)> = default,
    }

    struct Extras: default {
        flag: bool,
        sizes: Vec<u32>,
    }
}

fn load(text: &str) -> Result<File, Mistake> {
    versioned::load(&Source::new("t.toml", format!("format = 1\n{text}")))
}

#[test]
fn values_keep_their_places_and_maps_are_sorted() {
    let file =
        load("part.b = { type = 'x', bits = 0xff }\npart.a = { type = 'y', range = [-1, 1_0] }");
    let File { part, extras, .. } = file.unwrap();
    assert_eq!(part.iter().map(|(key, _)| key.to_string()).collect::<Vec<_>>(), ["a", "b"]);
    let (a, b) = (part.get("a").unwrap(), part.get("b").unwrap());
    assert_eq!((a.bits, a.range, b.bits, b.range), (None, Some((-1, 10)), Some(255), None));
    assert_eq!((b.kind.get_ref().as_str(), b.kind.span()), ("x", 29..32));
    assert!(part.get("c").is_none() && !extras.flag && extras.sizes.is_empty());
}

#[test]
fn an_array_gives_the_values_of_a_table_in_order() {
    let file = load("part.a = ['x', 8]\nextras = [true]").unwrap();
    assert_eq!((file.part.get("a").unwrap().bits, file.extras.flag), (Some(8), true));
}

#[test]
fn each_refusal_has_its_place() {
    for (text, wanted) in [
        ("extra = {}", "2:1: unknown key `extra`\n  help: did you mean `extras`?"),
        (
            "\"\\u001b\" = 1",
            "2:1: unknown key `\\u{1b}`\n  help: expected one of format, part, extras",
        ),
        ("[part.a]", "2:1: missing key `type`\n  help: add `type = …` to this table"),
        ("part = 1.5", "2:8: expected a table for `part`, found the float `1.5`"),
        ("part.a = ['x']", "2:10: this array gives `a` no `bits`"),
        ("part.a.type = []", "2:15: expected a string for `type`, found an array"),
        ("part.a.range = {}", "2:16: expected an array for `range`, found a table"),
        ("part.a.range = [1]", "2:16: this array gives `range` no `most`"),
        (
            "part.a.bits = 256",
            "2:15: expected an integer from 0 to 255 for `bits`, found the integer `256`",
        ),
        (
            "extras.sizes = [1, -1]",
            "2:20: expected an integer from 0 to 4294967295 for `sizes`, found the integer `-1`",
        ),
        (
            "extras.flag = 'no'",
            "2:15: expected `true` or `false` for `flag`, found the string `no`",
        ),
        ("format = 1", "2:1: duplicate key"),
    ] {
        assert_eq!(load(text).err().unwrap().to_string(), format!("t.toml:{wanted}"));
    }
}
