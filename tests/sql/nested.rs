//! Maps, lists and structs.

use std::sync::Arc;

use arrow_array::builder::{MapBuilder, StringBuilder};
use arrow_array::types::Int64Type;
use arrow_array::{Array, ListArray, StructArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field};
use pqskip::host::sql::Names;

use crate::table::{Table, assert_refused, texts};

fn table() -> Table {
    let mut map = MapBuilder::new(None, StringBuilder::new(), StringBuilder::new());
    for entries in [Some(&[("customer", "c1"), ("key", "v")][..]), Some(&[("other", "c2")]), Some(&[]), None] {
        for (key, value) in entries.unwrap_or_default() {
            map.keys().append_value(key);
            map.values().append_value(value);
        }
        map.append(entries.is_some()).unwrap();
    }
    let tags = [Some(vec![Some(1), None]), Some(vec![Some(2), Some(3)]), Some(vec![]), None];
    let fields = vec![Field::new("Sku", DataType::Utf8, false)];
    let structs =
        StructArray::new(fields.into(), vec![texts(["x", "y", "z", "z"])], Some(vec![true, true, true, false].into()));
    let element = Arc::new(Field::new("item", structs.data_type().clone(), true));
    let items = ListArray::new(element, OffsetBuffer::from_lengths([2, 1, 0, 1]), Arc::new(structs.clone()), None);
    Table::new([
        ("attributes", Arc::new(map.finish())),
        ("tags", Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(tags))),
        ("items", Arc::new(items)),
        ("one", Arc::new(structs)),
    ])
}

#[test]
fn a_map_s_value_is_null_where_its_key_is_missing() {
    table().assert_exact(&[
        ("attributes['customer'] = 'c1'", &[0]),
        ("attributes.customer LIKE 'c%'", &[0]),
        ("attributes.key = 'v'", &[0]),
        ("attributes['customer'] = 'c2' OR attributes['Customer'] = 'c1'", &[]),
        ("map_contains(attributes, 'other')", &[1]),
        ("'other' IN attributes AND contains(attributes, 'other')", &[1]),
        ("list_contains(map_keys(attributes), 'other')", &[1]),
    ]);
    table().assert_matches(&[
        ("attributes['customer'] IS NULL", &[1, 2, 3]),
        ("attributes['customer'] <> 'c2'", &[0]),
        ("attributes['customer'] IS DISTINCT FROM 'c1'", &[1, 2, 3]),
        ("NOT map_contains(attributes, 'other')", &[0, 2]),
        ("upper(attributes['other']) = 'C2'", &[1]),
    ]);
}

#[test]
fn lists_are_searched() {
    table().assert_exact(&[
        ("list_contains(tags, 3) AND contains(tags, 2) AND 2 IN tags", &[1]),
        ("list_has_any(tags, [1, 9, NULL])", &[0]),
        ("[3] && tags AND arrays_overlap(tags, array(2, 9))", &[1]),
        ("list_contains(items.sku, 'z')", &[1]),
        ("list_has_any(ITEMS.SKU, ['y'])", &[0]),
    ]);
    table().assert_matches(&[
        ("NOT list_contains(tags, 3)", &[0, 2]),
        ("NOT list_has_any(tags, [])", &[0, 1, 2]),
        ("tags[1] = 1 OR tags[-1] = 3", &[0, 1]),
        ("tags[2] IS NULL", &[0, 2, 3]),
        ("items[2].sku = 'y'", &[0]),
    ]);
}

#[test]
fn a_null_struct_has_null_fields() {
    table().assert_exact(&[("one.sku = 'z'", &[2]), ("one['sku'] IS NULL", &[3])]);
    assert_refused(table().prune("one.skew = 'z'"), "no file has a column one.skew; the nearest names are: one.Sku");
}

#[test]
fn an_option_names_a_map_or_a_field_in_a_list() {
    let footer = table().footer();
    let names = Names::of([footer.schema()]);
    let resolved =
        ["Attributes", "attributes.VALUE", "items.sku"].map(|name| names.resolve_option(name).unwrap().to_string());
    assert_eq!(resolved, ["attributes", "attributes.value", "items.Sku"]);
    assert_refused(names.resolve_option("items.skew"), "the nearest names are: items.Sku");
}
