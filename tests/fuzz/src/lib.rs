//! What the fuzz targets of the three model formats share.

use std::io::{self, Write};

use opfit::{Checker, Report};
use opfit_formats::{Format, Syntax};

/// Takes a little output and then fails, since a short file may rightly print a lot.
struct Budget(usize);

impl Write for Budget {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Does with a file all that the commands do, if it is of `format`.
pub fn exercise(bytes: &[u8], format: Format) {
    if Format::of(bytes) != format {
        return;
    }
    let Ok(mut model) = opfit_formats::read(bytes) else { return };
    let report: Report = Checker::for_inference().check(model.graph());
    assert_eq!(report.fits(), !report.smallest_targets().is_empty());
    for group in Checker::default().check(model.graph()).groups() {
        let location = group.diagnostics[0].op().and_then(|op| model.graph().location(op));
        std::hint::black_box(location.and_then(|location| model.layer(location)));
    }
    let syntax: Syntax =
        [Syntax::Llvm21, Syntax::Llvm22, Syntax::Llvm24, Syntax::Generic][bytes.len() % 4];
    std::hint::black_box(model.print(syntax, &mut Budget(1 << 20)).is_ok());
    opfit::rewrite::canonicalize(model.graph_mut());
    assert!(!report.fits() || Checker::for_inference().check(model.graph()).fits());
}
