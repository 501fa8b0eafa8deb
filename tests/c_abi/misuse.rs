//! Calls every export with each of its pointers NULL in turn, and with lengths of 0, 1 and far too many.
//!
//! The calls are written from the header, so no export can be left out. `c_tests/misuse/main.c` judges them.

use std::fmt::Write;

use crate::in_project;
use crate::prototypes::{Prototype, prototypes};
use crate::toolchain::Workshop;

/// The handles for which NULL can be a value.
const OPTIONAL_HANDLES: [&str; 2] = ["const pqskip_read_options *", "const pqskip_file_tags *"];

/// The same for single parameters, by their export and name.
const OPTIONAL_PARAMETERS: [(&str, &str); 2] =
    [("pqskip_decoder_for_pages", "indexed"), ("pqskip_task_for_sidecar", "earlier")];

/// The C that one parameter adds before, in and after a call.
#[derive(Default)]
struct Argument {
    before: String,
    value: String,
    after: String,
}

/// Parameter number `position` is NULL where the C macro `IS_NULL(position)` says so.
fn argument(export: &str, position: usize, of_type: &str, name: &str, handles: &[&str]) -> Argument {
    let pointee = of_type.trim_start_matches("const ").split(' ').next().unwrap();
    let (is_handle, depth) = (handles.contains(&pointee), of_type.matches('*').count());
    let or_null = |value: &str| format!("IS_NULL({position}) ? NULL : {value}");
    let plain = |value: &str| Argument { value: value.into(), ..Argument::default() };
    let handle = |value: &str, check: &str| Argument {
        before: format!("{pointee} *{name} = make_{pointee}();"),
        value: or_null(value),
        after: format!("{pointee}_free({name}); {check}"),
    };
    let must_fail_if_null = format!("EXPECT(!IS_NULL({position}) || status != PQSKIP_OK);");
    match (of_type, depth) {
        ("pqskip_error **", _) if name == "error" => Argument {
            value: or_null("&reported"),
            after: format!("judge_error(status, IS_NULL({position}));"),
            ..Argument::default()
        },
        ("pqskip_release_fn", _) => Argument {
            before: "int releases = 0;".into(),
            value: or_null("count_release"),
            after: format!("expected_releases = !IS_NULL({position}); counted_releases = &releases;"),
        },
        ("void *", _) => plain("&releases"),
        ("pqskip_range", _) => plain("(pqskip_range){0, 0, NUMBER}"),
        ("pqskip_readers", _) => plain("(pqskip_readers){(pqskip_readers_kind)NUMBER, NUMBER}"),
        ("double" | "float", _) => plain("NUMBER / 2.0f"),
        (_, 0) => plain(&format!("({of_type})NUMBER")),
        (_, 1) if is_handle && OPTIONAL_HANDLES.contains(&of_type) => handle(name, ""),
        (_, 1) if OPTIONAL_PARAMETERS.contains(&(export, name)) => handle(name, ""),
        (_, 1) if is_handle => handle(name, &must_fail_if_null),
        (_, 2) if is_handle && of_type.starts_with("const") => handle(&format!("({of_type})&{name}"), ""),
        (_, 2) if is_handle => Argument {
            before: format!("{pointee} *{name} = IS_NULL({position}) ? NULL : GARBAGE;"),
            value: or_null(&format!("&{name}")),
            after: format!("{must_fail_if_null} EXPECT(status == PQSKIP_OK || !{name}); {pointee}_free({name});"),
        },
        _ => Argument {
            before: format!("void *{name} = zeros();"),
            value: or_null(name),
            after: match name {
                "may_be_present" | "keep" => {
                    format!("EXPECT(status == PQSKIP_OK || IS_NULL({position}) || *(uint8_t *){name}); free({name});")
                }
                _ => format!("free({name});"),
            },
        },
    }
}

fn driver(export: &Prototype, handles: &[&str]) -> String {
    let Prototype { name, parameters, .. } = export;
    let arguments: Vec<_> =
        parameters.iter().enumerate().map(|(at, p)| argument(name, at, &p.0, &p.1, handles)).collect();
    let joined = |part: fn(&Argument) -> &str, with| arguments.iter().map(part).collect::<Vec<_>>().join(with);
    format!(
        "static void drive_{name}(void) {{\n{}\npqskip_status status = {name}({});\n{}\njudge_releases();\n}}\n",
        joined(|argument| &argument.before, "\n"),
        joined(|argument| &argument.value, ", "),
        joined(|argument| &argument.after, "\n"),
    )
}

#[test]
fn every_export_survives_misuse() {
    let exports = prototypes("include/pqskip.h");
    let handles: Vec<_> = exports.iter().filter_map(|export| export.name.strip_suffix("_free")).collect();
    let (mut drivers, mut calls) = (String::new(), String::new());
    for export @ Prototype { name, parameters, .. } in &exports {
        if parameters.last().is_some_and(|last| last.0 == "pqskip_error **") {
            drivers += &driver(export, &handles);
            writeln!(calls, "drive(\"{name}\", drive_{name}, {});", parameters.len()).unwrap();
        } else {
            writeln!(calls, "{name}({}), driven++;", vec!["NULL"; parameters.len()].join(", ")).unwrap();
        }
    }
    let workshop = Workshop::new();
    workshop.write("generated.h", format!("{drivers}static void drive_all(void) {{\n{calls}}}\n"));
    let printed = workshop.run(&in_project("c_tests/misuse/main.c"), "include", &[]);
    assert_eq!(printed, format!("{} exports\n", exports.len()));
}
