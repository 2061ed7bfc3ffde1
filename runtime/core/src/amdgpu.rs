//! The types of the `amdgpu` dialect, generated from its table. [`crate::context`] has an example.

use crate as opfit;

opfit_tables::amdgpu_types!();
