//! The spellings of a TOSA target.
