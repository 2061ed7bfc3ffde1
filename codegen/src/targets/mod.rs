//! Tables of target kinds and tags.
