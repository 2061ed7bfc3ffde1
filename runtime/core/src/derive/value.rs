//! The tensors, shapes and regions of a user's IR.

use alloc::boxed::Box;
use alloc::rc::Rc;

use crate::check::{Constant, ValueType};

/// An operand, a result or constant data: a tensor or a shape, or a handle to one in a graph `G`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for a tensor or a shape",
    note = "implement `opfit::derive::Value<{G}>` for it",
    note = "if it is a handle, name its graph on the operator: `#[opfit(graph = MyGraph)]`"
)]
pub trait Value<G: ?Sized = ()> {
    /// Its type.
    fn value_type<'a>(&'a self, graph: &'a G) -> ValueType<'a>;

    /// What is known of its values before the model runs.
    fn constant<'a>(&'a self, graph: &'a G) -> Constant<'a> {
        let _ = graph;
        Constant::Runtime
    }
}

/// The body of a branch or a loop, or a handle to one in a graph `G`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for a region",
    note = "implement `opfit::derive::Region<{G}>` for it"
)]
pub trait Region<G: ?Sized = ()> {
    /// What it takes and yields.
    type Value: Value<G>;

    /// Its arguments.
    fn inputs<'a>(&'a self, graph: &'a G) -> &'a [Self::Value];

    /// What it yields.
    fn outputs<'a>(&'a self, graph: &'a G) -> &'a [Self::Value];
}

#[diagnostic::do_not_recommend]
impl<G: ?Sized> Value<G> for ValueType<'_> {
    fn value_type<'a>(&'a self, _: &'a G) -> ValueType<'a> {
        *self
    }
}

#[diagnostic::do_not_recommend]
impl<G: ?Sized> Value<G> for (ValueType<'_>, Constant<'_>) {
    fn value_type<'a>(&'a self, _: &'a G) -> ValueType<'a> {
        self.0
    }

    fn constant<'a>(&'a self, _: &'a G) -> Constant<'a> {
        self.1
    }
}

/// Calls the macro `implement` with each pointer to a `T`.
macro_rules! for_pointers {
    ($implement:ident) => {
        $implement!(&T);
        $implement!(Box<T>);
        $implement!(Rc<T>);
        #[cfg(target_has_atomic = "ptr")]
        $implement!(alloc::sync::Arc<T>);
    };
}
pub(super) use for_pointers;

macro_rules! through {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<G: ?Sized, T: Value<G> + ?Sized> Value<G> for $pointer {
            fn value_type<'a>(&'a self, graph: &'a G) -> ValueType<'a> {
                T::value_type(self, graph)
            }

            fn constant<'a>(&'a self, graph: &'a G) -> Constant<'a> {
                T::constant(self, graph)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<G: ?Sized, T: Region<G> + ?Sized> Region<G> for $pointer {
            type Value = T::Value;

            fn inputs<'a>(&'a self, graph: &'a G) -> &'a [T::Value] {
                T::inputs(self, graph)
            }

            fn outputs<'a>(&'a self, graph: &'a G) -> &'a [T::Value] {
                T::outputs(self, graph)
            }
        }
    };
}
for_pointers!(through);
