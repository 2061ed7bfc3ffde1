//! Rows as the Rust expressions that rebuild them.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// A value that can be written as a constant expression.
pub(crate) trait Emit {
    fn emit(&self) -> TokenStream;
}

/// Implements [`Emit`] for row structs. The compiler checks that each list of fields is whole.
macro_rules! emit_structs {
    ($($row:ident { $($field:ident),* $(,)? })*) => {$(
        impl $crate::emit::Emit for $row {
            fn emit(&self) -> proc_macro2::TokenStream {
                let Self { $($field),* } = self;
                let fields = [$({
                    let value = $crate::emit::Emit::emit($field);
                    quote::quote!($field: #value)
                }),*];
                quote::quote!($row { #(#fields),* })
            }
        }
    )*};
}

/// Implements [`Emit`] for row enums, whose variants are written `A`, `B(x, y)` or `C { x, y }`.
macro_rules! emit_enums {
    ($($row:ident { $($variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        impl $crate::emit::Emit for $row {
            fn emit(&self) -> proc_macro2::TokenStream {
                match self {$(
                    Self::$variant $(($($part),*))? $({ $($field),* })? => {
                        let tokens = quote::quote!($row::$variant);
                        $(
                            let parts = [$($crate::emit::Emit::emit($part)),*];
                            let tokens = quote::quote!(#tokens(#(#parts),*));
                        )?
                        $(
                            let fields = [$({
                                let value = $crate::emit::Emit::emit($field);
                                quote::quote!($field: #value)
                            }),*];
                            let tokens = quote::quote!(#tokens { #(#fields),* });
                        )?
                        tokens
                    }
                )*}
            }
        }
    )*};
}

pub(crate) use {emit_enums, emit_structs};

macro_rules! emit_integers {
    ($($integer:ty => $literal:ident),*) => {$(
        impl Emit for $integer {
            fn emit(&self) -> TokenStream {
                let literal = Literal::$literal(*self);
                quote!(#literal)
            }
        }
    )*};
}

emit_integers!(
    u8 => u8_unsuffixed, u16 => u16_unsuffixed, u32 => u32_unsuffixed, u64 => u64_unsuffixed,
    u128 => u128_unsuffixed, i32 => i32_unsuffixed, i64 => i64_unsuffixed
);

impl Emit for bool {
    fn emit(&self) -> TokenStream {
        quote!(#self)
    }
}

impl Emit for &str {
    fn emit(&self) -> TokenStream {
        quote!(#self)
    }
}

impl<T: Emit> Emit for &T {
    fn emit(&self) -> TokenStream {
        let value: TokenStream = (**self).emit();
        quote!(&#value)
    }
}

impl<T: Emit> Emit for &[T] {
    fn emit(&self) -> TokenStream {
        let values = self.iter().map(Emit::emit);
        quote!(&[#(#values),*])
    }
}

impl<T: Emit> Emit for Option<T> {
    fn emit(&self) -> TokenStream {
        match self.as_ref().map(Emit::emit) {
            Some(value) => quote!(Some(#value)),
            None => quote!(None),
        }
    }
}

impl<A: Emit, B: Emit> Emit for (A, B) {
    fn emit(&self) -> TokenStream {
        let (first, second) = (self.0.emit(), self.1.emit());
        quote!((#first, #second))
    }
}

/// Items as formatted source.
pub(crate) fn format(items: TokenStream) -> String {
    let file: syn::File = syn::parse2(items).expect("the emitters write whole items");
    prettyplease::unparse(&file)
}
