// The loop by which the library gets its bytes. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_DECODER_HPP
#define PQSKIP_DECODER_HPP

#include "base.hpp"

namespace pqskip {

/// `length` bytes at `offset` in the file that `source` numbers.
using Range = pqskip_range;

/// How a decoder shapes its requests. No option changes a result, and the defaults suit a local disk.
struct ReadOptions {
    /// Two ranges are merged if the gap between them is no larger. About 1 MiB suits object storage.
    std::optional<uint64_t> request_cost{};
    /// How much of a file's tail to ask for, in the hope that it holds the whole footer.
    std::optional<uint64_t> footer_guess{};
    /// No new read is started in a round that already asks for this many bytes.
    std::optional<uint64_t> max_bytes_in_flight{};
};

/// What a `Decoder` and a `Series` have in common: they take the bytes that you read for them.
class AnyDecoder : public Handle<pqskip_decoder, pqskip_decoder_free> {
public:
    using Handle::Handle;

    /// Hands over the bytes of `range`. They may come in advance, larger than asked, or in adjacent pieces.
    void push(Range range, Loan bytes) {
        std::move(bytes).lend([&](auto... lent) { detail::call(pqskip_decoder_push, raw(), range, lent...); });
    }

    /// Hands over `buffers[i]` for each `ranges[i]`. They stay valid and unchanged while `owner` lives.
    template <class Owner>
    void push(Span<const Range> ranges, Span<const pqskip_slice> buffers, Owner owner) {
        detail::require(ranges.size() == buffers.size(), "ranges and buffers differ in length");
        Loan({}, std::move(owner)).lend([&](auto, auto, pqskip_release_fn let_go, void *context) {
            detail::call(pqskip_decoder_push_many, raw(), ranges.data(), buffers.data(), ranges.size(), let_go,
                         context);
        });
    }

    /// Reports that `range` cannot be read. A prune keeps whatever rested on it.
    void fail(Range range, std::string_view reason) {
        detail::call(pqskip_decoder_fail, raw(), range, reason.data(), reason.size());
    }

protected:
    template <class Read>
    void serve(Span<const Range> ranges, Read &read) {
        for (const Range &range : ranges) {
            try {
                push(range, read(range));
            } catch (const std::exception &failure) {
                fail(range, failure.what());
            }
        }
    }
};

/// Makes a `Result` from bytes that you read for it. `run` does that with a callback. To read ranges side by side, or
/// without blocking, write the loop yourself:
///
///     for (auto ranges = decoder.decode(); !ranges.empty(); ranges = decoder.decode()) {
///         // push or fail each range
///     }
///     Result result = decoder.take();
template <class Result>
class [[nodiscard]] Decoder : public AnyDecoder {
public:
    /// Takes over a decoder of the C interface, whose result `taker` gets.
    Decoder(pqskip_decoder *raw, Result (*taker)(pqskip_decoder *)) noexcept : AnyDecoder(raw), take_(taker) {}

    /// Goes as far as the pushed bytes allow, and returns all the ranges that it knows it needs: none once the result
    /// is ready. The list lasts until the next call.
    [[nodiscard]] Span<const Range> decode() {
        pqskip_step step{};
        return detail::span<Range>(pqskip_decoder_decode, raw(), &step);
    }

    /// The result, once `decode` has returned no ranges. It is given once.
    [[nodiscard]] Result take() { return take_(raw()); }

    /// Runs the loop to its end. `read(range)` returns the bytes as a `Loan`, or as a container that makes one. If it
    /// throws a std::exception or returns too few bytes, that range has failed.
    template <class Read>
    [[nodiscard]] Result run(Read &&read) {
        for (auto ranges = decode(); !ranges.empty(); ranges = decode()) serve(ranges, read);
        return take();
    }

private:
    Result (*take_)(pqskip_decoder *);
};

/// A decoder that gives many results, each as soon as it is ready.
template <class Result>
class [[nodiscard]] Series : public AnyDecoder {
public:
    /// Takes over a decoder of the C interface, whose results `taker` gets.
    Series(pqskip_decoder *raw, Result (*taker)(pqskip_decoder *)) noexcept : AnyDecoder(raw), take_(taker) {}

    /// Goes as far as the pushed bytes allow, calls `use(result)` for each that is ready, and returns the ranges that
    /// are unanswered: none once it has finished. The list lasts until the next call.
    template <class Use>
    [[nodiscard]] Span<const Range> decode(Use &&use) {
        for (pqskip_step step{};; use(take_(raw()))) {
            const auto ranges = detail::span<Range>(pqskip_decoder_decode, raw(), &step);
            if (step != PQSKIP_STEP_READY) return ranges;
        }
    }

    /// Runs the loop to its end, with `read` as in `Decoder::run`. What `use` throws ends the run.
    template <class Read, class Use>
    void run(Read &&read, Use &&use) {
        for (auto ranges = decode(use); !ranges.empty(); ranges = decode(use)) serve(ranges, read);
    }

private:
    Result (*take_)(pqskip_decoder *);
};

namespace detail {

/// Calls a function that makes a decoder, whose result `Take` gives as a handle.
template <class Result, auto Take, class Function, class... Arguments>
Decoder<Result> decoder(Function function, Arguments... arguments) {
    return {get<pqskip_decoder *>(function, arguments...), [](pqskip_decoder *raw) { return make<Result>(Take, raw); }};
}

inline auto to_handle(const ReadOptions &options) {
    auto handle = make<Handle<pqskip_read_options, pqskip_read_options_free>>(pqskip_read_options_new);
    const auto set = [&](auto setter, const std::optional<uint64_t> &bytes) {
        if (bytes) call(setter, handle.raw(), *bytes);
    };
    set(pqskip_read_options_set_request_cost, options.request_cost);
    set(pqskip_read_options_set_footer_guess, options.footer_guess);
    set(pqskip_read_options_set_max_bytes_in_flight, options.max_bytes_in_flight);
    return handle;
}

}  // namespace detail
}  // namespace pqskip

#endif
