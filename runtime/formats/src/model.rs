//! A model that has been read.

use std::fmt::Debug;

use opfit::graph::{AttrId, Graph};

use crate::ReadError;

/// The formats that opfit reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// MLIR text.
    Text,
    /// MLIR bytecode.
    Bytecode,
    /// A `.tosa` flatbuffer.
    Flatbuffer,
}

/// What a reader keeps, so that it can answer for the parts that it left undecoded.
pub(crate) trait Undecoded: Debug + Send + Sync {
    /// The name of the layer that a location speaks of.
    fn layer(&self, graph: &Graph<'_>, location: AttrId) -> Option<String>;

    /// Appends `Attribute::Encoded(index)` as MLIR spells it; a location comes with its `loc(…)`.
    fn spell(&self, graph: &Graph<'_>, index: u32, out: &mut String) -> Result<(), ReadError>;

    /// What the text reader kept, if it is that reader.
    fn text(&self) -> Option<&crate::text::Source> {
        None
    }
}

/// A graph, and what is known of the file that it came from.
#[derive(Debug)]
pub struct Model<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) format: Format,
    pub(crate) undecoded: Box<dyn Undecoded + 'a>,
}

impl<'a> Model<'a> {
    /// The graph.
    pub fn graph(&self) -> &Graph<'a> {
        &self.graph
    }

    /// The graph, to rewrite it.
    pub fn graph_mut(&mut self) -> &mut Graph<'a> {
        &mut self.graph
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The name of the layer that a location speaks of, such as `model/conv_2/Conv2D`.
    pub fn layer(&self, location: AttrId) -> Option<String> {
        self.undecoded.layer(&self.graph, location)
    }
}
