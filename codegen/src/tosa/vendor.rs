//! Loads a vendor's file: a TOSA target, or another vendor's, narrowed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use opfit_schema::limits::{MAX_EXTENDS_CHAIN, MAX_SYMBOLS};
use opfit_schema::spelling;
use opfit_schema::tosa::{
    Capabilities, Code, CustomOp, ElementSet, Op, OptionDefault, Pool, Rule, Tables, Trait, Vendor,
    VendorOp, VendorOption,
};
use proc_macro2::TokenStream;
use quote::quote;
use toml::Spanned;

use super::elements::element_set;
use super::file::{self, OpTable, OptionTable, VendorFile};
use super::merge::{self, Merged};
use super::pool::Pools;
use super::scope::World;
use super::text::{Map, Text, at_most, entries};
use super::vocabulary::{codes, find_limit, sorted_codes};
use super::{collect, emit, full_name, op, rule};
use crate::source::{keep, keep_all, keep_str};
use crate::{Error, Mistake, Source};

/// A vendor's target, loaded from its file.
#[derive(Clone, Debug)]
pub struct VendorTables {
    vendor: &'static Vendor,
    files: Vec<PathBuf>,
    base: Tables,
}

/// Loads a vendor's file, and those that it extends, on top of `base`, which is `opfit::TOSA`.
/// The rows stay in memory for the rest of the process.
///
/// # Errors
/// If a file cannot be read or has mistakes.
pub fn load_vendor(path: impl AsRef<Path>, base: &Tables) -> Result<VendorTables, Error> {
    VendorTables::load(&Source::read(path.as_ref())?, base)
}

impl VendorTables {
    /// [`load_vendor`] for a file that has been read.
    ///
    /// # Errors
    /// If a file cannot be read or has mistakes.
    #[doc(hidden)]
    pub fn load(source: &Source, base: &Tables) -> Result<Self, Error> {
        let mut files: Vec<PathBuf> = Vec::new();
        Ok(Self { vendor: keep(load_chain(source, base, &mut files)?), files, base: *base })
    }

    /// The target, to register it.
    pub fn vendor(&self) -> &'static Vendor {
        self.vendor
    }

    /// The files that it came from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// An expression for the target. `opfit` is the path of the `opfit` crate.
    #[doc(hidden)]
    pub fn tokens(&self, opfit: &TokenStream) -> TokenStream {
        emit::vendor(self.vendor, &self.base, &quote!(#opfit::__rows))
    }

    /// For a build script: writes `file_name` into `OUT_DIR`, and has Cargo run the script again
    /// when a table changes. The file declares `pub static TARGET: &Vendor`.
    ///
    /// # Errors
    /// Outside a build script, or if the file cannot be written.
    pub fn write_to_out_dir(&self, file_name: &str) -> Result<(), Error> {
        let folder = env::var_os("OUT_DIR")
            .ok_or_else(|| Mistake::in_file(file_name.as_ref(), "OUT_DIR is not set"))?;
        let path: PathBuf = Path::new(&folder).join(file_name);
        fs::write(&path, self.to_source()).map_err(|error| Mistake::in_file(&path, error))?;
        self.files.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
        Ok(())
    }

    /// What [`Self::write_to_out_dir`] writes.
    pub fn to_source(&self) -> String {
        let value: TokenStream = self.tokens(&quote!(::opfit));
        crate::emit::format(quote! {
            /// A vendor's target.
            pub static TARGET: &::opfit::__rows::Vendor = #value;
        })
    }
}

fn load_chain(source: &Source, tables: &Tables, files: &mut Vec<PathBuf>) -> Result<Vendor, Error> {
    files.push(source.path.clone());
    let file: VendorFile = file::load(source)?;
    let extends: Text<'_> = Text::new(source, &file.target.extends);
    let parent: Vendor = if !extends.trim().to_lowercase().ends_with(".toml") {
        let base: Capabilities = spelling::parse(tables, &extends).map_err(|error| {
            extends
                .mistake(error)
                .with_help("extend a target such as `TOSA-1.0+INT+8k`, or a `.toml` file")
        })?;
        let limits: &[i64] = tables.levels[usize::from(base.level)].limits;
        Vendor {
            name: "",
            doc: "",
            base,
            limits,
            options: &[],
            ops: &[],
            customs: &[],
            pool: Pool::EMPTY,
            codes: &[],
        }
    } else if files.len() < MAX_EXTENDS_CHAIN {
        let path: PathBuf = source.path.with_file_name(extends.trim());
        let parent: Source = Source::read(&path).map_err(|error| {
            extends.mistake(error).with_help("the path starts from this file's folder")
        })?;
        load_chain(&parent, tables, files)?
    } else {
        let message = format!("a chain of `extends` may have {MAX_EXTENDS_CHAIN} files at most");
        return Err(extends
            .mistake(message)
            .with_help("look for a file that extends itself")
            .into());
    };
    narrow(&parent, source, &file, tables)
}

fn narrow(
    parent: &Vendor,
    source: &Source,
    file: &VendorFile,
    tables: &Tables,
) -> Result<Vendor, Error> {
    let name: Text<'_> = Text::new(source, &file.target.name);
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
    {
        return Err(name
            .mistake(format!("`{}` cannot name a target", name.text))
            .with_help("use letters, digits, `-`, `_` and `.`")
            .into());
    }
    let options: Vec<VendorOption> = lower_options(parent, source, &file.target.options)?;
    let pools: Pools = Pools::after(&parent.pool);
    let world = World { tables, pools: &pools, options: Some(&options) };
    let mut mistakes: Vec<Mistake> = Vec::new();
    let limits: Vec<i64> = tighten(parent, source, &file.target.limits, tables, &mut mistakes);
    let ops: Vec<VendorOp> = lower_ops(parent, source, file, &world, &mut mistakes);
    let customs: Vec<CustomOp> = lower_customs(parent, source, &file.custom, &world, &mut mistakes);
    let declared = entries(source, &file.code);
    mistakes.extend(declared.iter().filter(|(key, _)| tables.code(key).is_some()).map(
        |(key, _)| {
            key.mistake(format!("`{}` is one of opfit's own codes", key.text))
                .with_help("give yours a prefix, as in `npu-stride`")
        },
    ));
    Error::unless_empty(mistakes)?;

    let pool: Pool = pools.finish(source)?;
    let mut by_name: BTreeMap<&str, Code> = parent
        .codes
        .iter()
        .copied()
        .chain(codes(declared)?)
        .map(|code| (code.name, code))
        .collect();
    let rules =
        ops.iter().flat_map(|op| op.rules).chain(customs.iter().flat_map(|custom| custom.op.rules));
    for code in rules.map(|rule| pool.text(rule.code)).filter(|code| tables.code(code).is_none()) {
        let doc = || keep_str(format!("A rule of the target {}.", name.text));
        by_name.entry(code).or_insert_with(|| Code { name: code, doc: doc(), help: "" });
    }
    Ok(Vendor {
        name: keep_str(name.text),
        doc: keep_str(file.target.doc.as_str()),
        base: parent.base,
        limits: keep_all(limits),
        options: keep_all(options),
        ops: keep_all(ops),
        customs: keep_all(customs),
        pool,
        codes: sorted_codes(by_name.into_values().collect()),
    })
}

/// The parent's options keep their positions, since its rules read them by position.
fn lower_options(
    parent: &Vendor,
    source: &Source,
    declared: &Map<OptionTable>,
) -> Result<Vec<VendorOption>, Mistake> {
    let mut options: Vec<VendorOption> = parent.options.to_vec();
    let declared = entries(source, declared);
    at_most(
        MAX_SYMBOLS.saturating_sub(options.len()),
        "more options",
        declared.iter().map(|entry| entry.0),
    )?;
    for (key, table) in declared {
        let kind: Text<'_> = key.sibling(&table.kind);
        kind.find("type of option", ["int", "bool", "str"])?;
        let default: OptionDefault = match (kind.text, &table.default) {
            ("int", toml::Value::Integer(value)) => OptionDefault::Int(*value),
            ("bool", toml::Value::Boolean(value)) => OptionDefault::Bool(*value),
            ("str", toml::Value::String(value)) => OptionDefault::Str(keep_str(value.as_str())),
            _ => {
                return Err(key
                    .mistake(format!("the default of `{}` is no {}", key.text, kind.text))
                    .with_help("change the type or the default"));
            }
        };
        let option = VendorOption {
            name: keep_str(key.name()?.text),
            doc: keep_str(table.doc.as_str()),
            default,
        };
        match options.iter_mut().find(|earlier| earlier.name == option.name) {
            Some(earlier)
                if std::mem::discriminant(&earlier.default) == std::mem::discriminant(&default) =>
            {
                *earlier = option
            }
            Some(_) => {
                return Err(kind
                    .mistake(format!("{} gives `{}` another type", parent.name, key.text))
                    .with_help("keep its type"));
            }
            None => options.push(option),
        }
    }
    Ok(options)
}

fn tighten(
    parent: &Vendor,
    source: &Source,
    declared: &Map<i64>,
    tables: &Tables,
    mistakes: &mut Vec<Mistake>,
) -> Vec<i64> {
    let mut limits: Vec<i64> = parent.limits.to_vec();
    let tightened = entries(source, declared).into_iter().map(|(key, &value)| {
        let limit: &mut i64 = &mut limits[find_limit(key, tables)?];
        if !(0..=*limit).contains(&value) {
            let message: String =
                format!("{} is {value}, but a target can only narrow what it extends", key.text);
            return Err(key
                .mistake(message)
                .with_help(format!("choose a value from 0 to {limit}, or extend a looser level")));
        }
        *limit = value;
        Ok(())
    });
    collect(tightened, mistakes);
    limits
}

fn find_op(name: Text<'_>, tables: &Tables) -> Result<&'static Op, Mistake> {
    let found: Option<&Op> = tables.op(&full_name(&name)).filter(|op| op.name.starts_with("tosa."));
    found.ok_or_else(|| {
        let names = tables.ops.iter().filter_map(|op| op.name.strip_prefix("tosa."));
        name.mistake(format!("unknown operator `{}`", name.text))
            .suggest(name.trim_start_matches("tosa."), names)
    })
}

fn lower_ops(
    parent: &Vendor,
    source: &Source,
    file: &VendorFile,
    world: &World<'_>,
    mistakes: &mut Vec<Mistake>,
) -> Vec<VendorOp> {
    let untouched = |op: &Op| VendorOp {
        name: op.name,
        unsupported: false,
        unsupported_types: &[],
        rules: &[],
    };
    let mut ops: BTreeMap<&str, VendorOp> = parent.ops.iter().map(|op| (op.name, *op)).collect();
    for op in collect(
        file.target.unsupported.iter().map(|name| find_op(Text::new(source, name), world.tables)),
        mistakes,
    ) {
        ops.entry(op.name).or_insert(untouched(op)).unsupported = true;
    }
    let declared = entries(source, &file.op)
        .into_iter()
        .map(|(key, table)| Ok((key, find_op(key, world.tables)?, table)));
    for (key, op, table) in collect(declared, mistakes) {
        let dropped: Vec<&[ElementSet]> = collect(
            table.unsupported_types.iter().map(|row| pattern(op, source, row, world.tables)),
            mistakes,
        );
        let limits: Vec<Text<'_>> = table.limits.iter().map(|limit| key.sibling(limit)).collect();
        let rules: Vec<Rule> = rule::lower_all(
            op,
            world,
            table.rules.iter().map(|rule| (source, rule)),
            limits,
            mistakes,
        );
        let row: &mut VendorOp = ops.entry(op.name).or_insert(untouched(op));
        row.unsupported_types = keep_all(row.unsupported_types.iter().copied().chain(dropped));
        row.rules = keep_all(row.rules.iter().copied().chain(rules));
    }
    ops.into_values().collect()
}

/// A type row to drop. A variable that it leaves out may be anything.
fn pattern(
    op: &Op,
    source: &Source,
    row: &Map<Spanned<String>>,
    tables: &Tables,
) -> Result<&'static [ElementSet], Mistake> {
    let mut sets: Vec<ElementSet> = vec![ElementSet::ALL; op.variables.len()];
    for (key, types) in entries(source, row) {
        sets[key.find("type variable", op.variables.iter().copied())?] =
            element_set(key.sibling(types), tables)?;
    }
    Ok(keep_all(sets))
}

fn lower_customs(
    parent: &Vendor,
    source: &Source,
    domains: &Map<Map<OpTable>>,
    world: &World<'_>,
    mistakes: &mut Vec<Mistake>,
) -> Vec<CustomOp> {
    let carrier: Option<&Op> = world.tables.ops.iter().find(|op| op.traits.has(Trait::Custom));
    let mut customs: Vec<CustomOp> = parent.customs.to_vec();
    for (domain, ops) in entries(source, domains) {
        for (key, table) in entries(source, ops) {
            let lowered: Result<Op, Mistake> =
                only_a_signature(parent, key, table).and_then(|()| {
                    let mut merged: Merged<'_> = merge::merge(key, table, &[])?;
                    merged.inherited = carrier
                        .iter()
                        .flat_map(|op| op.attributes)
                        .map(|row| key.standing_for(row.text))
                        .collect();
                    op::lower(keep_str(key.text), &merged, world, mistakes)
                });
            customs.extend(
                collect([lowered], mistakes)
                    .into_iter()
                    .map(|op| CustomOp { domain: keep_str(domain.text), op }),
            );
        }
    }
    customs
}

fn only_a_signature(parent: &Vendor, key: Text<'_>, table: &OpTable) -> Result<(), Mistake> {
    if !parent.customs.is_empty() {
        let message: String = format!(
            "{} lists its custom operators, and a target can only narrow what it extends",
            parent.name
        );
        return Err(key.mistake(message).with_help(
            "declare the operator there, and narrow it here with rules of `op.custom`",
        ));
    }
    let extras = [&table.attributes, &table.regions, &table.traits, &table.rewrites]
        .into_iter()
        .flatten()
        .chain(&table.computes);
    extras.take(1).try_for_each(|extra| {
        let help: &str =
            "it has `doc`, `operands`, `results`, `types`, `let`, `rules` and `limits`";
        Err(key.sibling(extra).mistake("a custom operator cannot have this").with_help(help))
    })
}
