// Pruning down to rows, and finding their pages. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_REQUEST_HPP
#define PQSKIP_REQUEST_HPP

#include "prune.hpp"

namespace pqskip {

/// Kinds of evidence, joined with |.
enum class Evidence : pqskip_evidence {
    Constants = PQSKIP_EVIDENCE_CONSTANTS,
    Index = PQSKIP_EVIDENCE_INDEX,
    Statistics = PQSKIP_EVIDENCE_STATISTICS,
    BloomFilters = PQSKIP_EVIDENCE_BLOOM_FILTERS,
    PageIndex = PQSKIP_EVIDENCE_PAGE_INDEX,
};

[[nodiscard]] constexpr Evidence operator|(Evidence left, Evidence right) noexcept {
    return static_cast<Evidence>(detail::constant(left) | detail::constant(right));
}

/// A prune, as you ask for it. By default it covers the whole file, with every kind of evidence. A row is in scope if
/// each call that narrows it includes the row, and nothing is read for the others.
///
///     prune(footer, Request(predicate).row_groups(mine).indexed_file(file))
class Request : public Handle<pqskip_request, pqskip_request_free> {
public:
    using Handle::Handle;
    explicit Request(const Predicate &predicate)
        : Handle(detail::get<pqskip_request *>(pqskip_request_new, predicate.raw())) {}

    Request &row_groups(const std::vector<size_t> &list) {
        return set(pqskip_request_set_row_groups, list.data(), list.size());
    }

    /// Covers only the row groups whose middle byte lies within these bytes.
    Request &split(uint64_t offset, uint64_t length) { return set(pqskip_request_set_split, offset, length); }

    /// Covers only these rows, such as those that an earlier prune kept.
    Request &rows(Span<const RowRange> ranges) { return set(pqskip_request_set_rows, ranges.data(), ranges.size()); }

    /// Uses only these kinds of evidence, so that your engine can leave out what it does itself.
    Request &evidence(Evidence kinds) { return set(pqskip_request_set_evidence, detail::constant(kinds)); }

    Request &constants(const Constants &values) { return set(pqskip_request_set_constants, values.raw()); }

    /// The file's part of its table's index. The decoder may then ask for ranges that `segment_name` names.
    Request &indexed_file(const IndexedFile &file) { return set(pqskip_request_set_indexed_file, file.raw()); }

    /// The file has a sidecar, which is source 1. `tags` are those that the file has now.
    Request &sidecar(uint64_t size, const FileTags &tags) {
        return set(pqskip_request_set_sidecar, size, detail::to_handle(tags).raw(), false);
    }

    /// Binds each sidecar to its file by size and footer alone, for data that was copied along with its sidecars.
    Request &ignore_tags() { return set(pqskip_request_ignore_tags); }

private:
    template <class Function, class... Arguments>
    Request &set(Function function, Arguments... arguments) {
        detail::call(function, raw(), arguments...);
        return *this;
    }
};

/// A decoder that tells which rows of a file, source 0, may match. Damage and failed reads do not fail it: whatever
/// rested on them is kept, with a warning.
inline Decoder<Verdicts> prune(const Footer &footer, const Request &request, const ReadOptions &options = {}) {
    return detail::decoder<Verdicts, pqskip_decoder_take_verdicts>(pqskip_decoder_for_request, request.raw(),
                                                                   footer.raw(), detail::to_handle(options).raw());
}

/// The pages of one column chunk.
struct ChunkPages {
    size_t row_group;
    size_t leaf;
    /// If not, it has one page, which is the whole chunk with its dictionary.
    bool is_located;
    /// All its data pages, in order.
    std::vector<Page> pages;
    /// What to read of the file, in order: the dictionary if it is needed, and then each wanted page.
    std::vector<Range> wanted;
};

namespace detail {

inline std::vector<ChunkPages> take_pages(pqskip_decoder *decoder) {
    const auto all = make<Handle<pqskip_pages, pqskip_pages_free>>(pqskip_decoder_take_pages, decoder);
    return collect(get<size_t>(pqskip_pages_chunk_count, all.raw()), [&](size_t i) {
        const auto raw = get<pqskip_chunk_pages>(pqskip_pages_chunk, all.raw(), i);
        ChunkPages chunk{raw.row_group, raw.leaf, raw.is_located != 0, {raw.pages, raw.pages + raw.page_count}, {}};
        if (raw.is_dictionary_wanted) chunk.wanted.push_back({0, raw.dictionary_offset, raw.dictionary_length});
        for (const Page &page : chunk.pages) {
            if (page.is_wanted) chunk.wanted.push_back({0, page.offset, page.length});
        }
        return chunk;
    });
}

}  // namespace detail

/// A decoder that finds the pages of `leaves` that hold `rows`: a chunk for each row group that has any of the rows,
/// and for each leaf, in that order. They come from the file's offset indexes, or from what `indexed` has recorded in
/// their place. A chunk that has neither is given whole.
inline Decoder<std::vector<ChunkPages>> find_pages(const Footer &footer, Span<const RowRange> rows,
                                                   const std::vector<size_t> &leaves,
                                                   const std::optional<IndexedFile> &indexed = {},
                                                   const ReadOptions &options = {}) {
    return {detail::get<pqskip_decoder *>(pqskip_decoder_for_pages, footer.raw(), rows.data(), rows.size(),
                                          leaves.data(), leaves.size(), indexed ? indexed->raw() : nullptr,
                                          detail::to_handle(options).raw()),
            detail::take_pages};
}

}  // namespace pqskip

#endif
