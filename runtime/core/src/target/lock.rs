//! Shared, changeable state: behind a lock with `std`, and for one thread without.

use core::ops::{Deref, DerefMut};

#[cfg(feature = "std")]
use std::sync::{PoisonError, RwLock as Cell};

#[cfg(not(feature = "std"))]
use core::cell::RefCell as Cell;

#[derive(Debug)]
pub(super) struct Lock<T>(Cell<T>);

impl<T> Lock<T> {
    pub(super) const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }
}

// Each change is one insertion, so a panic cannot leave the state half-changed.
#[cfg(feature = "std")]
impl<T> Lock<T> {
    pub(super) fn read(&self) -> impl Deref<Target = T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn write(&self) -> impl DerefMut<Target = T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(feature = "std"))]
impl<T> Lock<T> {
    pub(super) fn read(&self) -> impl Deref<Target = T> {
        self.0.borrow()
    }

    pub(super) fn write(&self) -> impl DerefMut<Target = T> {
        self.0.borrow_mut()
    }
}
