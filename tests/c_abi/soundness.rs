//! Rules for `src/ffi` whose breach neither the compiler nor valgrind would show, checked in its source.

use std::fs;

use regex::Regex;

use crate::in_project;
use crate::prototypes::prototypes;

/// The code of every area, without comments.
fn source() -> String {
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries(in_project("src/ffi")).filter(|path| path.is_dir()).flat_map(entries);
    let source: String = files.map(|file| fs::read_to_string(file).unwrap()).collect();
    Regex::new("//.*").unwrap().replace_all(&source, "").into_owned()
}

/// What the first group of `pattern` holds at each match.
fn captured<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

fn handles() -> Vec<String> {
    let exports = prototypes("include/pqskip.h");
    exports.iter().filter_map(|export| export.name.strip_suffix("_free")).map(String::from).collect()
}

#[test]
fn an_export_takes_no_mutable_reference_but_to_a_handle_or_maybe_uninit() {
    let (source, handles) = (source(), handles());
    let exports = captured(r#"extern "C" fn (pqskip_[^{]+)"#, &source);
    assert_eq!(exports.len(), prototypes("include/pqskip.h").len());
    for export in exports {
        for target in captured(r"&mut ([*\w]+)", export) {
            assert!(target == "MaybeUninit" || handles.iter().any(|handle| handle == target), "{export}");
        }
    }
}

#[test]
fn what_can_end_a_loan_holds_no_reference() {
    let source = source();
    let holders = captured(r"struct ((?:Loan|Share) \{[^}]+)", &source);
    assert_eq!(holders.len(), 2);
    assert_eq!(holders.iter().find(|fields| fields.contains('&')), None);
}

#[test]
fn each_handle_is_freed_under_the_bounds_that_the_header_promises() {
    let (source, header) = (source(), fs::read_to_string(in_project("include/pqskip.h")).unwrap());
    for handle in handles() {
        let comment = captured(&format!(r"((?://.*\n)+)typedef struct {handle} {handle};"), &header)[0];
        let is_shared = !comment.replace("\n//", "").contains("One thread at a time may use it");
        let frees = captured(&format!(r"fn {handle}_free\([^{{]+\{{\s*(\w+)\("), &source);
        assert_eq!(frees, [if is_shared { "free" } else { "free_unshared" }], "{handle}");
    }
}
