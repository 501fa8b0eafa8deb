//! How leaves are named in each layout of a list or a map, and which of them a predicate can reach.

use parquet::basic::ConvertedType::{LIST, MAP, MAP_KEY_VALUE};
use pqskip::ErrorKind;
use pqskip::footer::{ArrowSchema, Footer};
use pqskip::predicate::{Column, Comparison, Predicate};

use crate::crafted::{Chunk, Element, File, Thrift, binary, fields, long, tag, x};
use crate::host::{assert_kept, footer};

fn leaf(name: &str) -> Element {
    x().with(4, binary(name))
}

fn list(name: &str) -> Element {
    Element::group(name, 1).converted(LIST)
}

fn many(name: &str, children: i32) -> Element {
    Element::group(name, children).repeated()
}

fn column(dotted: &str) -> Column {
    Column::new(dotted.split('.')).unwrap()
}

/// The layouts of a list of structs with the field `sku`, from the format's rules for old files.
fn lists_of_structs() -> [Vec<Element>; 5] {
    [
        vec![list("x"), many("list", 1), Element::group("element", 1), leaf("sku")],
        vec![list("x"), many("bag", 1), Element::group("array_element", 1), leaf("sku")],
        vec![list("x"), many("array", 1), leaf("sku")],
        vec![list("x"), many("x_tuple", 1), leaf("sku")],
        vec![many("x", 1), leaf("sku")],
    ]
}

#[track_caller]
fn assert_named(elements: Vec<Element>, names: &[&str]) {
    let footer = footer(&File::new(1, elements).bytes());
    let schema = footer.schema();
    assert_eq!(schema.leaves().map(|leaf| leaf.to_string()).collect::<Vec<_>>(), names);
    for leaf in schema.leaves() {
        for path in [leaf.column_path(), leaf.path()] {
            assert_eq!(Column::new(path).unwrap().find_leaf(schema).unwrap().index(), leaf.index());
        }
    }
}

#[test]
fn a_list_has_one_name_in_every_layout() {
    lists_of_structs().into_iter().for_each(|layout| assert_named(layout, &["x.sku"]));
    assert_named(vec![list("x"), many("element", 2), leaf("sku"), leaf("list")], &["x.sku", "x.list"]);
    assert_named(vec![list("x"), many("list", 1), leaf("item")], &["x"]);
    assert_named(vec![list("x"), leaf("array").repeated()], &["x"]);
    assert_named(vec![list("x"), many("list", 1), leaf("sku").repeated()], &["x.sku"]);
    assert_named(vec![list("x"), list("array").repeated(), leaf("array").repeated()], &["x"]);
}

#[test]
fn a_map_has_one_name_in_every_layout() {
    let map = |annotation| Element::group("x", 1).converted(annotation);
    for (outer, entry) in [
        (map(MAP), many("key_value", 2)),
        (Element::group("x", 1).with(10, tag(2)), many("entries", 2)),
        (map(MAP), many("map", 2).converted(MAP_KEY_VALUE).with(10, tag(11))),
        (map(MAP_KEY_VALUE), many("map", 2)),
    ] {
        assert_named(vec![outer.clone(), entry.clone(), leaf("str"), leaf("num")], &["x.key", "x.value"]);
        assert_named(vec![outer, entry, leaf("k"), Element::group("v", 1), leaf("city")], &["x.key", "x.value.city"]);
    }
    assert_named(vec![map(MAP), many("key_value", 1), leaf("k")], &["x.key"]);
}

#[test]
fn a_field_under_a_list_is_a_list() {
    for layout in lists_of_structs() {
        let file = File::new(1, layout).row_group(10, [Chunk::from(long(1), long(2))]);
        let contains = |name, value| Predicate::list_contains(column(name), value);
        assert_kept(&file, [(contains("x.sku", 2), &[0]), (contains("x.sku", 3), &[]), (contains("x", 3), &[0])]);
    }
}

/// To DuckDB and Spark, `x.key` is the value under the key "key".
#[test]
fn the_keys_of_a_map_are_no_list() {
    let map = [Element::group("x", 1).converted(MAP), many("key_value", 2), leaf("key"), leaf("value").repeated()];
    let file = File::new(1, map).row_group(10, [Chunk::from(long(1), long(2)), Chunk::from(long(3), long(3))]);
    assert_kept(&file, [(Predicate::list_contains(column("x.key"), 3), &[0])]);
}

#[test]
fn the_leaves_of_a_variant_or_an_unknown_group_bind_to_nothing() {
    const VARIANT: i16 = 16;
    for (annotation, kept) in [(None, &[][..]), (Some(VARIANT), &[0]), (Some(99), &[0])] {
        let group = annotation.into_iter().fold(Element::group("v", 1), |group, member| group.with(10, tag(member)));
        let file =
            File::new(1, [group, leaf("value")]).created_by("any").row_group(10, [Chunk::from(long(1), long(2))]);
        let equals = Predicate::compare(column("v.value"), Comparison::Equal, 3);
        assert_kept(&file, [(equals, kept), (Predicate::is_null(column("v.value")), kept)]);
        assert_eq!(footer(&file.bytes()).schema().leaf(0).unwrap().is_opaque(), annotation.is_some());
    }
}

#[test]
fn field_ids_and_the_arrow_schema_are_kept() {
    let entry = |key: &str| fields([(1, binary(key)), (2, binary(key.to_lowercase()))]);
    let file = File::new(2, [x().with(9, Thrift::I32(7)), leaf("y")]);
    assert_eq!(footer(&file.bytes()).schema().arrow_schema(), ArrowSchema::Absent);
    let footer = footer(&file.with(5, Thrift::List(["pandas", "ARROW:schema", "other"].map(entry).into())).bytes());
    assert_eq!(footer.schema().arrow_schema(), ArrowSchema::Base64(b"arrow:schema"));
    assert!(footer.schema().leaves().map(|leaf| leaf.field_id()).eq([Some(7), None]));
}

/// With a scan of the names that fold alike, this would take hours.
#[test]
fn each_of_many_names_that_differ_only_in_case_is_found() {
    let name = |bits: usize| (0..17).map(|bit| ['a', 'A'][bits >> bit & 1]).collect::<String>();
    let footer = footer(&File::new(100_000, (0..100_000).map(|bits| leaf(&name(bits)))).order(None).bytes());
    for bits in 0..100_000 {
        assert_eq!(Column::from(&name(bits)[..]).find_leaf(footer.schema()).unwrap().index(), bits);
    }
    assert!(Column::from(&name(0)[..]).ignoring_case().find_leaf(footer.schema()).is_err());
}

#[test]
fn paths_may_not_be_far_longer_than_their_footer() {
    let nested = |depth: usize, name_length: usize, leaves: i32| {
        let group = |children| Element::group(&"n".repeat(name_length), children);
        let groups = std::iter::repeat_n(group(1), depth - 1).chain([group(leaves)]);
        Footer::from_file(File::new(1, groups.chain((0..leaves).map(|index| leaf(&index.to_string())))).bytes())
    };
    assert_eq!(nested(10, 20, 50_000).unwrap().schema().leaf_count(), 50_000);
    for error in [nested(1, 50_000, 2_000), nested(250, 0, 5_000)].map(Result::unwrap_err) {
        assert!(error.kind() == ErrorKind::LimitExceeded && error.message().contains("paths"), "{error}");
    }
}
