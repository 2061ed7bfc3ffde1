//! What a `print_assembly` hook writes text with.

use crate::graph::{AttrId, Attribute, OpId, RegionId, TypeId, ValueId};

/// Writes MLIR text, from an operator's name on. Only `opfit-formats` implements it, so a
/// later release may add methods.
///
/// No method fails: the printer keeps the first error, and reports it at the end.
#[doc(alias = "OpAsmPrinter")]
pub trait Printer {
    /// The LLVM release that is to read the text.
    fn release(&self) -> u8;

    /// Text, as it is.
    fn text(&mut self, text: &str);

    /// A number without a type.
    fn integer(&mut self, number: i64);

    /// `@name`.
    fn symbol(&mut self, name: &[u8]);

    /// A value's name.
    fn value(&mut self, value: ValueId);

    /// A type.
    fn ty(&mut self, ty: TypeId);

    /// An attribute.
    fn attribute(&mut self, attribute: Attribute);

    /// `prefix` and the dictionary of `op`, less the `elided` attributes; nothing if none is left.
    fn attributes(&mut self, op: OpId, prefix: &str, elided: &[&str]);

    /// ` loc(…)`, if there is a location.
    fn location(&mut self, location: Option<AttrId>);

    /// `(operand types) -> result types`.
    fn signature(&mut self, op: OpId);

    /// The types of results: one, or any number in parentheses.
    fn result_types(&mut self, types: &[TypeId]);

    /// `{ … }`. Without `arguments`, those of the entry block are left to the caller to print.
    fn region(&mut self, region: RegionId, arguments: bool);

    /// All of `op` in the generic form.
    fn generic(&mut self, op: OpId);

    /// Whether `op` was read from a form that leaves out attributes which have their default.
    #[doc(hidden)]
    fn lost_defaults(&self, op: OpId) -> bool;

    /// A space and the names of `values`, with commas between them; nothing if there are none.
    fn operands(&mut self, values: &[ValueId]) {
        for (index, &value) in values.iter().enumerate() {
            self.text(if index == 0 { " " } else { ", " });
            self.value(value);
        }
    }

    /// Types, with commas between them.
    fn types(&mut self, types: &mut dyn Iterator<Item = TypeId>) {
        for (index, ty) in types.enumerate() {
            self.text(if index == 0 { "" } else { ", " });
            self.ty(ty);
        }
    }
}
