//! Rows of target kinds, their options, and tags.
