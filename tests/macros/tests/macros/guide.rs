//! Each snippet of the library guide stands in the user's crate, and so compiles and is tested.

use std::fs;

use crate::in_repository;

/// Blind to indentation and to the kind of line end.
fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).collect()
}

#[test]
fn each_snippet_is_in_the_file_that_the_guide_last_linked() {
    let guide = fs::read_to_string(in_repository("docs/library.md")).unwrap();
    let (mut file, mut snippets) = (String::new(), 0);
    for (index, part) in guide.split("```").enumerate() {
        if index % 2 == 0 {
            if let Some((_, link)) = part.rsplit_once("](../tests/user-crate/") {
                let path = format!("tests/user-crate/{}", link.split(')').next().unwrap());
                file = fs::read_to_string(in_repository(&path)).expect(&path);
            }
        } else if let ["rust", snippet @ ..] = &lines(part)[..] {
            for run in snippet.split(|&line| line == "// …").filter(|run| !run.is_empty()) {
                let found = lines(&file).windows(run.len()).any(|window| window == run);
                assert!(found, "not in the file:\n{}", run.join("\n"));
            }
            snippets += 1;
        }
    }
    assert!(snippets > 0);
}
