//! Rows that describe the types of a dialect.

use core::fmt;

/// One type of a dialect. Each is a `static`, whose address is its type id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeRow {
    /// Its name, with its dialect: `amdgpu.tdm_base`.
    pub name: &'static str,
    /// What it is.
    pub doc: &'static str,
    /// What stands between its angle brackets.
    pub parameters: &'static [ParameterRow],
    /// The kind of target that has it; empty if any has.
    pub target_kind: &'static str,
    /// The values of that target's `mcpu` that have it; empty if all have.
    pub chips: &'static [&'static str],
    /// Whether a `memref` may hold it.
    pub memref_element: bool,
}

/// One parameter of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterRow {
    /// Its name.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// For an integer, the least and greatest that its field holds; `None` for a type.
    pub integers: Option<(i64, i64)>,
    /// What more it must be.
    pub constraint: Constraint,
}

/// What a parameter must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Anything.
    Any,
    /// One of these builtin types, as MLIR spells them.
    OneOf(&'static [&'static str]),
    /// An integer or float type of one of these widths.
    Bits(&'static [u32]),
    /// An integer from the first to the second.
    Range(i64, i64),
}

/// Names, as `a, b or c`.
#[derive(Clone, Copy, Debug)]
pub struct Listed<'a, T>(pub &'a [T], pub &'a str);

impl<T: fmt::Display> fmt::Display for Listed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(items, conjunction) = self;
        items.iter().enumerate().try_for_each(|(index, item)| match index {
            0 => write!(f, "{item}"),
            _ if index + 1 == items.len() => write!(f, " {conjunction} {item}"),
            _ => write!(f, ", {item}"),
        })
    }
}

impl Constraint {
    /// Says what a parameter with this constraint takes, after "must be".
    pub fn describe(self, integers: Option<(i64, i64)>) -> impl fmt::Display {
        fmt::from_fn(move |f| match (self, integers) {
            (Self::OneOf(types), _) => write!(f, "{}", Listed(types, "or")),
            (Self::Bits(widths), _) => {
                write!(f, "an integer or float type of {} bits", Listed(widths, "or"))
            }
            (Self::Any, None) => f.write_str("a type"),
            (Self::Any, Some((i64::MIN, i64::MAX))) => f.write_str("an integer"),
            (Self::Any, Some((least, most))) | (Self::Range(least, most), _) => {
                write!(f, "an integer from {least} to {most}")
            }
        })
    }
}
