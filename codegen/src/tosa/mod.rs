//! Tables of TOSA.
