//! The compiler's dialect, through the registry, the reader and the printer.

use opfit::ops::Trait;
use opfit_formats::{Model, Reader, Syntax};
use pico::dialect::{Shift, registry};

fn function(body: &str) -> String {
    format!(
        "func.func @f(%x: tensor<8xi32>) -> tensor<8xi32> {{\n{body}\nreturn %y : tensor<8xi32>\n}}"
    )
}

fn read(text: &str) -> Model<'_> {
    Reader::new(&registry().unwrap()).read(text.as_bytes()).unwrap()
}

fn print(model: &Model) -> String {
    let mut text = Vec::new();
    model.print(Syntax::Llvm22, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn canonical(body: &str) -> String {
    let text = function(body);
    let mut model = read(&text);
    opfit::rewrite::canonicalize(model.graph_mut());
    print(&model)
}

fn verify(op: &str) -> Result<(), String> {
    let text = format!("%x = \"test.source\"() : () -> tensor<8xi32>\n{op}");
    let model = read(&text);
    let (graph, op) = (model.graph(), model.graph().top()[1]);
    graph.name(op).verify_invariants(graph, op).map_err(|error| error.to_string())
}

#[test]
fn the_registry_knows_the_operator() {
    let shift = registry().unwrap().intern("pico.shift");
    assert!(shift.is_registered() && shift.has_trait(Trait::Pure));
    assert!(!shift.has_trait(Trait::Commutative));
    assert!(shift.attribute_names().eq(["amount", "signed"]));
    assert!(Shift::default().signed);
}

#[test]
fn its_custom_form_is_read_and_printed() {
    let printed =
        print(&read(&function("%y = pico.shift %x by 3 {signed = false} : tensor<8xi32>")));
    assert!(
        printed.contains("pico.shift %arg0 by 3 {signed = false} : tensor<8xi32>"),
        "{printed}"
    );
    assert_eq!(print(&read(&printed)), printed);
}

#[test]
fn it_is_verified() {
    assert_eq!(verify("%y = pico.shift %x by 3 : tensor<8xi32>"), Ok(()));
    assert_eq!(
        verify("%y = pico.shift %x by 40 : tensor<8xi32>").unwrap_err(),
        "cannot shift by 40"
    );
    assert_eq!(
        verify(r#"%y = "pico.shift"(%x) : (tensor<8xi32>) -> tensor<8xi32>"#).unwrap_err(),
        "the attribute `amount` is missing"
    );
    assert_eq!(
        verify(r#"%y = "pico.shift"() <{amount = 1}> : () -> tensor<8xi32>"#).unwrap_err(),
        "it has 0 operands, but needs 1"
    );
}

#[test]
fn it_folds_and_merges() {
    assert!(!canonical("%y = pico.shift %x by 0 : tensor<8xi32>").contains("pico.shift"));
    let twice = |attributes| {
        canonical(&format!(
            "%t = pico.shift %x by 1 {attributes} : tensor<8xi32>
             %y = pico.shift %t by 2 : tensor<8xi32>"
        ))
    };
    assert!(twice("").contains("pico.shift %arg0 by 3"));
    assert!(!twice("{signed = false}").contains("by 3"));
}

#[test]
fn no_hook_sees_a_wrong_count() {
    let printed = canonical(r#"%y = "pico.shift"() <{amount = 0}> : () -> tensor<8xi32>"#);
    assert!(printed.contains(r#""pico.shift"()"#), "{printed}");
}
