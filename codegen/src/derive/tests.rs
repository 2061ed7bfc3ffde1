//! The expansions, as formatted text.
