// Predicates, written as expressions. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_PREDICATE_HPP
#define PQSKIP_PREDICATE_HPP

#include "scalar.hpp"
#include "tokens.hpp"

namespace pqskip {

/// Whether letter case matters.
enum class Case : int32_t { Sensitive = 0, Insensitive = 1 };

/// For a LIKE that has no escape character.
inline constexpr int32_t no_escape = PQSKIP_NO_ESCAPE;

/// A condition on rows, in SQL's three-valued logic: a row matches where it is true.
///
///     Column("user_id").in({7, 9}) && !Column("message").contains("retrying")
///
/// It remembers how its literals were bound and hashed, so use one for all the files of a query.
class [[nodiscard]] Predicate : public Handle<pqskip_predicate, pqskip_predicate_free> {
public:
    using Handle::Handle;

    /// Whatever you cannot translate. It may be true, and so may its negation.
    static Predicate unknown() { return detail::make<Predicate>(pqskip_predicate_unknown); }

    /// The AND of a container of predicates. With none, it is TRUE.
    template <class Predicates = std::initializer_list<Predicate>>
    static Predicate all_of(const Predicates &children) {
        return join(pqskip_predicate_and, detail::raws<pqskip_predicate>(children));
    }

    /// The OR of a container of predicates. With none, it is FALSE.
    template <class Predicates = std::initializer_list<Predicate>>
    static Predicate any_of(const Predicates &children) {
        return join(pqskip_predicate_or, detail::raws<pqskip_predicate>(children));
    }

    /// One of a container of predicates, where which one depends on the engine. A row is kept if any of them may be
    /// true or, under a NOT, false.
    template <class Predicates = std::initializer_list<Predicate>>
    static Predicate any_reading(const Predicates &readings) {
        return join(pqskip_predicate_any_reading, detail::raws<pqskip_predicate>(readings));
    }

    Predicate operator&&(const Predicate &other) const { return join(pqskip_predicate_and, {raw(), other.raw()}); }
    Predicate operator||(const Predicate &other) const { return join(pqskip_predicate_or, {raw(), other.raw()}); }
    Predicate operator!() const { return detail::make<Predicate>(pqskip_predicate_not, raw()); }

private:
    template <class Function>
    static Predicate join(Function function, const std::vector<const pqskip_predicate *> &children) {
        return detail::make<Predicate>(function, children.data(), children.size());
    }
};

/// A column by its path, in no file in particular. A list is named by its own path, not by that of its element.
class Column : public Handle<pqskip_column, pqskip_column_free> {
public:
    using Handle::Handle;

    /// A top-level column. A dot in the name is part of it.
    explicit Column(std::string_view name)
        : Handle(detail::get<pqskip_column *>(pqskip_column_from_name, name.data(), name.size())) {}

    /// A column by the parts of its path: {"s", "a"} is the field a of the struct s.
    template <class Parts = std::initializer_list<std::string_view>>
    [[nodiscard]] static Column path(const Parts &parts, Case letters = Case::Sensitive) {
        const auto list = detail::slices(parts);
        return detail::make<Column>(pqskip_column_from_path, list.data(), list.size(), detail::constant(letters));
    }

    /// A column by its field id, as Iceberg names it. A file that has no ids is kept.
    [[nodiscard]] static Column by_field_id(int32_t id) {
        return detail::make<Column>(pqskip_column_from_field_id, id);
    }

    /// The value that this map has for `key`. It is null where the map lacks the key.
    [[nodiscard]] Column map_value(const Scalar &key) const {
        return detail::make<Column>(pqskip_column_map_value, raw(), key.raw());
    }

    /// A field of this struct.
    [[nodiscard]] Column field(std::string_view name) const {
        return detail::make<Column>(pqskip_column_field, raw(), name.data(), name.size());
    }

    Predicate operator==(const Scalar &value) const { return compare(PQSKIP_COMPARE_EQUAL, value); }
    Predicate operator!=(const Scalar &value) const { return compare(PQSKIP_COMPARE_NOT_EQUAL, value); }
    Predicate operator<(const Scalar &value) const { return compare(PQSKIP_COMPARE_LESS, value); }
    Predicate operator<=(const Scalar &value) const { return compare(PQSKIP_COMPARE_LESS_OR_EQUAL, value); }
    Predicate operator>(const Scalar &value) const { return compare(PQSKIP_COMPARE_GREATER, value); }
    Predicate operator>=(const Scalar &value) const { return compare(PQSKIP_COMPARE_GREATER_OR_EQUAL, value); }

    /// Both ends are included.
    Predicate between(const Scalar &low, const Scalar &high) const {
        return test(pqskip_predicate_between, low.raw(), high.raw());
    }

    Predicate in(const ScalarList &values) const { return test(pqskip_predicate_in, values.raw()); }

    /// As in SQL, this is never true if the list holds a NULL.
    Predicate not_in(const ScalarList &values) const { return test(pqskip_predicate_not_in, values.raw()); }

    Predicate is_null() const { return test(pqskip_predicate_is_null); }
    Predicate is_not_null() const { return test(pqskip_predicate_is_not_null); }

    /// The column is a list with an element equal to `value`.
    Predicate list_contains(const Scalar &value) const { return test(pqskip_predicate_list_contains, value.raw()); }

    /// The column is a list with an element equal to one of `values`.
    Predicate list_overlaps(const ScalarList &values) const {
        return test(pqskip_predicate_list_overlaps, values.raw());
    }

    Predicate map_has_key(const Scalar &key) const { return test(pqskip_predicate_map_has_key, key.raw()); }

    Predicate starts_with(std::string_view prefix) const { return search(pqskip_predicate_starts_with, prefix); }
    Predicate ends_with(std::string_view suffix) const { return search(pqskip_predicate_ends_with, suffix); }
    Predicate contains(std::string_view needle) const { return search(pqskip_predicate_contains, needle); }

    /// The column holds each token of `word` as a whole token, ignoring ASCII case.
    Predicate has_token(std::string_view word) const { return search(pqskip_predicate_has_token, word); }

    /// `escape` is your engine's escape character, or `no_escape`. It has no default, since a wrong one loses rows.
    Predicate like(std::string_view pattern, int32_t escape) const {
        return search(pqskip_predicate_like, pattern, escape);
    }
    Predicate ilike(std::string_view pattern, int32_t escape) const {
        return search(pqskip_predicate_ilike, pattern, escape);
    }

    /// A regular expression matches somewhere in the column.
    Predicate regex_search(std::string_view pattern, Case letters = Case::Sensitive) const {
        return search(pqskip_predicate_regex, pattern, false, detail::constant(letters));
    }

    /// A regular expression matches all of the column.
    Predicate regex_match(std::string_view pattern, Case letters = Case::Sensitive) const {
        return search(pqskip_predicate_regex, pattern, true, detail::constant(letters));
    }

    /// Some condition that is true only where the column holds `literal`.
    Predicate requires_literal(std::string_view literal, Pinned pinned = Pinned::Neither,
                               Case letters = Case::Sensitive) const {
        return search(pqskip_predicate_requires_literal, literal, detail::pins(pinned, Pinned::Left),
                      detail::pins(pinned, Pinned::Right), detail::constant(letters));
    }

private:
    template <class Function, class... Arguments>
    Predicate test(Function function, Arguments... arguments) const {
        return detail::make<Predicate>(function, raw(), arguments...);
    }

    Predicate compare(pqskip_comparison op, const Scalar &value) const {
        return test(pqskip_predicate_compare, op, value.raw());
    }

    template <class Function, class... More>
    Predicate search(Function function, std::string_view text, More... more) const {
        return test(function, text.data(), text.size(), more...);
    }
};

/// The columns that have one value in all of a file. Let the files of a folder share one.
class Constants : public Handle<pqskip_constants, pqskip_constants_free> {
public:
    using Handle::Handle;
    Constants() : Constants(from_path({})) {}

    /// The values that the folders of `path` give, as in "logs/day=2026-01-03/part-0.parquet".
    [[nodiscard]] static Constants from_path(std::string_view path) {
        return detail::make<Constants>(pqskip_constants_from_path, path.data(), path.size());
    }

    /// `column` is `value` in every row, whatever the file stores.
    void set(const Column &column, const Scalar &value) {
        detail::call(pqskip_constants_set, raw(), column.raw(), value.raw());
    }

    /// `column` is `value` in every row if the file lacks it.
    void set_if_missing(const Column &column, const Scalar &value) {
        detail::call(pqskip_constants_set_if_missing, raw(), column.raw(), value.raw());
    }

    /// Whether a file with these constants may have a row that matches, if it stores no column that a folder names.
    [[nodiscard]] bool may_match(const Predicate &predicate) const {
        return detail::get<uint8_t>(pqskip_constants_may_match, raw(), predicate.raw()) != 0;
    }
};

}  // namespace pqskip

#endif
