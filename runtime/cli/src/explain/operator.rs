//! The page of an operator.

use opfit::TOSA;
use opfit::target::{TargetEnv, Vendor};
use opfit_schema::tosa::{
    Capabilities, Constness, ElementId, ElementSet, FeatureSet, Needs, Op, Operand, Pool, Trait,
    TypeRow, VendorOp,
};

use super::page::Page;
use super::{Query, words};
use crate::outcome::{Failure, Verdict};

pub(super) fn pages(query: &Query<'_>) -> Result<Vec<Page>, Failure> {
    let is_it = |name: &str| {
        query.is(name) || query.is(words::bare(name)) || query.is(&format!("tosa.{name}"))
    };
    let mut pages: Vec<Page> = Vec::new();
    for op in TOSA.ops.iter().filter(|op| is_it(op.name)) {
        let mut page: Page = page(op, &TOSA.pool, query.tosa_target()?.as_ref());
        query.vendors.iter().for_each(|vendor| add_vendor(&mut page, op, vendor));
        pages.push(page);
    }
    for vendor in query.vendors {
        for custom in vendor.customs {
            if query.is(custom.op.name)
                || query.is(&format!("{}.{}", custom.domain, custom.op.name))
            {
                let mut page: Page = page(&custom.op, &vendor.pool, None);
                page.text(format!(
                    "It is a tosa.custom of {}, in the domain `{}`.",
                    vendor.name, custom.domain
                ));
                pages.push(page);
            }
        }
    }
    for (name, successor) in TOSA.retired.iter().filter(|(name, _)| is_it(name)) {
        let mut page = Page::new(*name);
        page.text(format!("An operator from before TOSA 1.0. Its place is taken by {successor}."));
        pages.push(page);
    }
    Ok(pages)
}

pub(super) fn page(op: &Op, pool: &Pool, target: Option<&TargetEnv>) -> Page {
    let mut page = Page::new(op.name);
    let operands = op.operands.iter().map(|operand| declaration("operand", operand));
    let results = op.results.iter().map(|result| declaration("result", result));
    let attributes = op.attributes.iter().map(|row| vec!["attribute".into(), row.text.into()]);
    let regions = op.regions.iter().map(|name| vec!["region".into(), (*name).into()]);
    let symbols = op.symbols.iter().filter(|symbol| !pool.text(symbol.text).is_empty());
    let symbols =
        symbols.map(|symbol| vec![symbol.name.into(), format!("= {}", pool.text(symbol.text))]);
    page.text(words::sentence(op.doc))
        .table("Signature", operands.chain(results).chain(attributes).chain(regions))
        .table("Types", type_rows(op, target))
        .table("Rules", words::rule_rows(op.rules, pool))
        .table("Where", symbols);
    if let Some(target) = target.filter(|_| !op.types.is_empty())
        && op.types.iter().all(|row| support(op, row, target) == Support::No)
    {
        page.text(format!("{target} lacks this operator.")).verdict = Verdict::Fail;
    }
    page
}

fn declaration(role: &str, operand: &Operand) -> Vec<String> {
    let remark: String = match operand.constness {
        Constness::Unless(features) => {
            format!("need not be constant with {}", words::features(features, " and "))
        }
        Constness::Free | Constness::Always => String::new(),
    };
    vec![role.into(), operand.text.into(), remark]
}

/// A heading, then a row for each of the table's.
fn type_rows(op: &Op, target: Option<&TargetEnv>) -> Vec<Vec<String>> {
    let mut heading: Vec<String> =
        op.variables.iter().chain(&["needs", "from"]).map(|&name| name.into()).collect();
    heading.extend(target.map(|target| format!("on {target}")));
    let rows = op.types.iter().map(|row| {
        let mut cells: Vec<String> = row.sets.iter().map(|&set| words::elements(set)).collect();
        cells.extend([needs(row.needs), words::version(row.since).into()]);
        cells.extend(target.map(|target| support(op, row, target).word().into()));
        cells
    });
    (!op.types.is_empty()).then_some(heading).into_iter().chain(rows).collect()
}

fn needs(needs: Needs) -> String {
    match needs {
        Needs::ByTypes(FeatureSet::EMPTY) => "what its types need".into(),
        Needs::ByTypes(all) => format!("{}, and what its types need", words::features(all, ", ")),
        Needs::AllOf(FeatureSet::EMPTY) | Needs::AnyOf(FeatureSet::EMPTY) => "nothing".into(),
        Needs::AllOf(all) => words::features(all, " and "),
        Needs::AnyOf(any) => words::features(any, " or "),
    }
}

/// How much of a type row a target has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Support {
    No,
    InPart,
    Yes,
}

impl Support {
    fn word(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::InPart => "in part",
            Self::Yes => "yes",
        }
    }
}

fn support(op: &Op, row: &TypeRow, target: &TargetEnv) -> Support {
    let has: Capabilities = target.capabilities();
    let (named, by_types): (bool, bool) = match row.needs {
        Needs::AnyOf(any) => (has.features.intersects(any), false),
        Needs::AllOf(all) => (has.features.contains(all), false),
        Needs::ByTypes(all) => (has.features.contains(all), true),
    };
    let lacks = |id: ElementId| by_types && !has.features.contains(TOSA.element(id).needs);
    let narrowed: Option<&VendorOp> = target.vendor().and_then(|vendor| narrowing(op, vendor));
    let dropped = |test: fn(ElementSet, ElementSet) -> bool| {
        let mut patterns = narrowed.iter().flat_map(|narrowed| narrowed.unsupported_types);
        patterns.any(|pattern| row.sets.iter().zip(*pattern).all(|(&set, &gone)| test(set, gone)))
    };
    if !named
        || row.since > has.version
        || narrowed.is_some_and(|narrowed| narrowed.unsupported)
        || row.sets.iter().any(|set| set.0 != 0 && set.ids().all(lacks))
        || dropped(|set, gone| set.0 & !gone.0 == 0)
    {
        Support::No
    } else if row.sets.iter().any(|set| set.ids().any(lacks))
        || dropped(|set, gone| set.0 == 0 || set.0 & gone.0 != 0)
    {
        Support::InPart
    } else {
        Support::Yes
    }
}

fn narrowing(op: &Op, vendor: &Vendor) -> Option<&'static VendorOp> {
    vendor.ops.iter().find(|narrowed| narrowed.name == op.name)
}

fn add_vendor(page: &mut Page, op: &Op, vendor: &Vendor) {
    if op.traits.has(Trait::Custom) {
        let customs = vendor
            .customs
            .iter()
            .map(|custom| vec![custom.op.name.into(), custom.domain.into(), custom.op.doc.into()]);
        page.table(format!("Those that {} has, with their domains", vendor.name), customs);
    }
    let Some(narrowed) = narrowing(op, vendor) else { return };
    if narrowed.unsupported {
        page.text(format!("The file of {} lists it as unsupported.", vendor.name));
        return;
    }
    let dropped = narrowed.unsupported_types.iter().map(|sets| {
        let cells = op.variables.iter().zip(*sets);
        cells.map(|(name, &set)| format!("{name} = {}", words::elements(set))).collect()
    });
    page.table(format!("Types that {} lacks", vendor.name), dropped)
        .table(format!("Rules of {}", vendor.name), words::rule_rows(narrowed.rules, &vendor.pool));
}
