//! Reads the functions out of a header that cbindgen wrote.

use std::fs;

use crate::in_project;

pub(crate) struct Prototype {
    pub(crate) name: String,
    /// Each one's type and name.
    pub(crate) parameters: Vec<(String, String)>,
}

/// Splits `const char *name` before the name.
fn type_and_name(declaration: &str) -> (String, String) {
    let (of_type, name) = declaration.split_at(declaration.rfind([' ', '*']).unwrap() + 1);
    (of_type.trim().into(), name.into())
}

pub(crate) fn prototypes(header: &str) -> Vec<Prototype> {
    let header = fs::read_to_string(in_project(header)).unwrap();
    let (_, functions) = header.split_once("extern \"C\" {").unwrap();
    let code = functions.lines().filter(|line| !line.starts_with(['/', '#', '}']));
    let code = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let prototype = |text: &str| {
        let (head, parameters) = text.trim_end_matches(')').split_once('(').unwrap();
        let parameters = parameters.split(',').filter(|&parameter| parameter != "void").map(type_and_name).collect();
        Prototype { name: type_and_name(head).1, parameters }
    };
    code.split_terminator(';').map(prototype).collect()
}
