//! A file of target tables as it is written, with the place of each part.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess};
use toml::Spanned;

pub(super) type Name = Spanned<String>;
/// Options and their values.
pub(super) type Table = BTreeMap<Name, Spanned<Node>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    #[serde(rename = "format")]
    _format: i64,
    pub(super) standard: Vec<Name>,
    pub(super) option: BTreeMap<Name, OptionEntry>,
    pub(super) kind: BTreeMap<Name, KindEntry>,
    pub(super) family: Vec<Family>,
    pub(super) part: BTreeMap<Name, Table>,
    pub(super) tags: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OptionEntry {
    #[serde(rename = "type")]
    pub(super) value_type: Name,
    pub(super) doc: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KindEntry {
    pub(super) doc: String,
    pub(super) device_type: i32,
    #[serde(default)]
    pub(super) keys: Vec<String>,
    #[serde(default)]
    pub(super) options: Vec<Name>,
    #[serde(default)]
    pub(super) defaults: Table,
    #[serde(default)]
    pub(super) prefixes: BTreeMap<Name, String>,
    #[serde(default)]
    pub(super) fixed: BTreeMap<Name, String>,
    pub(super) canonicalize: Option<CanonicalizerName>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CanonicalizerName {
    CpuFeatures,
    Subgroups,
    Tosa,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Family {
    pub(super) name: Name,
    #[serde(default)]
    pub(super) triples: Vec<String>,
    pub(super) keys: Vec<String>,
    pub(super) features: Vec<String>,
    #[serde(default)]
    pub(super) triple_features: BTreeMap<String, String>,
    pub(super) group: Vec<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Group {
    pub(super) features: Vec<Name>,
    pub(super) cpus: Vec<Name>,
    pub(super) architectures: Vec<Name>,
    pub(super) on: Vec<Name>,
    pub(super) off: Vec<Name>,
}

/// The value of an option. serde's `untagged` would lose the places inside it.
pub(super) enum Node {
    Bool(bool),
    Int(i64),
    Str(String),
    List(Vec<Spanned<Node>>),
    Table(Table),
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a boolean, an integer, a string, an array or a target")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Int(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Str(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Node, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Node, A::Error> {
        Deserialize::deserialize(de::value::MapAccessDeserializer::new(entries)).map(Node::Table)
    }
}
