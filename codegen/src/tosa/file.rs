//! The TOML of a TOSA table, as it is written.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::text::Map;

type Str = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    format: IgnoredAny,
    pub(super) version: Map<Empty>,
    pub(super) limit: Map<String>,
    pub(super) level: Map<Map<i64>>,
    pub(super) profile: Map<ProfileTable>,
    pub(super) extension: Map<ExtensionTable>,
    pub(super) alias: Map<Str>,
    pub(super) float: Map<FloatTable>,
    pub(super) element: Map<ElementTable>,
    pub(super) type_set: Map<Str>,
    #[serde(rename = "enum")]
    pub(super) enumeration: Map<Map<CaseTable>>,
    pub(super) code: Map<CodeTable>,
    pub(super) retired: Map<String>,
    pub(super) set: Map<OpTable>,
    pub(super) op: Map<OpTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Empty {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProfileTable {
    pub(super) doc: String,
    pub(super) short: Option<String>,
    pub(super) since: Option<Str>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExtensionTable {
    pub(super) doc: String,
    pub(super) profiles: Str,
    pub(super) short: Option<String>,
    pub(super) since: Option<Str>,
    pub(super) llvm: Option<u8>,
    #[serde(default)]
    pub(super) lifts_const: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FloatTable {
    pub(super) bits: u8,
    pub(super) exponent: u8,
    pub(super) mantissa: u8,
    pub(super) bias: Option<i32>,
    pub(super) specials: Option<Str>,
    pub(super) bytecode: u8,
    #[serde(default)]
    pub(super) stray: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ElementTable {
    pub(super) integer: Option<u8>,
    pub(super) fixed_point: Option<u8>,
    pub(super) float: Option<Str>,
    pub(super) block: Option<BlockTable>,
    pub(super) scalar: Option<Str>,
    pub(super) needs: Option<Str>,
    pub(super) stray: Option<String>,
    pub(super) dtype: Option<u32>,
    pub(super) llvm: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BlockTable {
    pub(super) size: u32,
    pub(super) scale: Str,
    pub(super) value: Str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseTable {
    pub(super) value: u32,
    pub(super) llvm: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CodeTable {
    pub(super) doc: String,
    #[serde(default)]
    pub(super) help: String,
}

/// An operator, or a set that operators include.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OpTable {
    pub(super) doc: Option<String>,
    pub(super) include: Vec<Str>,
    pub(super) operands: Vec<Str>,
    pub(super) results: Vec<Str>,
    pub(super) attributes: Vec<Str>,
    pub(super) regions: Vec<Str>,
    pub(super) since: Option<Str>,
    pub(super) types: Vec<Spanned<Map<Str>>>,
    #[serde(rename = "let")]
    pub(super) symbols: Vec<Str>,
    pub(super) rules: Vec<RuleTable>,
    pub(super) limits: Vec<Str>,
    pub(super) computes: Option<Str>,
    pub(super) traits: Vec<Str>,
    pub(super) rewrites: Vec<Str>,
    pub(super) llvm: LlvmTable,
    pub(super) flatbuffer: Option<FlatbufferTable>,
    pub(super) legacy: Option<LegacyTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RuleTable {
    pub(super) code: Str,
    pub(super) when: Option<Str>,
    #[serde(default, rename = "for")]
    pub(super) loops: Vec<Str>,
    pub(super) require: Str,
    pub(super) unless: Option<Str>,
    pub(super) message: Str,
    pub(super) help: Option<Str>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LlvmTable {
    pub(super) since: Option<u8>,
    pub(super) custom_since: Option<u8>,
    pub(super) form: Option<Str>,
    pub(super) attributes_since: Map<u8>,
    pub(super) names_in_21: Map<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FlatbufferTable {
    pub(super) opcode: u32,
    pub(super) fields: Option<Vec<Str>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LegacyTable {
    pub(super) operands: Vec<u8>,
    pub(super) attributes: Vec<String>,
}

/// A vendor's file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VendorFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    pub(super) target: TargetTable,
    #[serde(default)]
    pub(super) op: Map<NarrowingTable>,
    #[serde(default)]
    pub(super) custom: Map<Map<OpTable>>,
    #[serde(default)]
    pub(super) code: Map<CodeTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TargetTable {
    pub(super) name: Str,
    #[serde(default)]
    pub(super) doc: String,
    pub(super) extends: Str,
    #[serde(default)]
    pub(super) unsupported: Vec<Str>,
    #[serde(default)]
    pub(super) limits: Map<i64>,
    #[serde(default)]
    pub(super) options: Map<OptionTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OptionTable {
    #[serde(rename = "type")]
    pub(super) kind: Str,
    pub(super) default: toml::Value,
    #[serde(default)]
    pub(super) doc: String,
}

/// What a vendor changes of one operator.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NarrowingTable {
    pub(super) unsupported_types: Vec<Map<Str>>,
    pub(super) rules: Vec<RuleTable>,
    pub(super) limits: Vec<Str>,
}
