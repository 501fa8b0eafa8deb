// What the C++ tests share.
#ifndef PQSKIP_TEST_SUPPORT_HPP
#define PQSKIP_TEST_SUPPORT_HPP

#include <gtest/gtest.h>

#include <pqskip.hpp>

#include "../c_tests/arrow_abi.h"

/// The code of the error that `action` throws, or PQSKIP_OK.
template <class Action>
pqskip_status status_of(Action action) {
    try {
        action();
    } catch (const pqskip::Error &error) {
        EXPECT_STRNE(error.what(), "");
        return error.code();
    }
    return PQSKIP_OK;
}

#define EXPECT_FAILS(code, ...) EXPECT_EQ(status_of([&] { (void)(__VA_ARGS__); }), PQSKIP_ERROR_##code)

/// An Arrow array of strings with no nulls.
class ArrowStrings {
public:
    explicit ArrowStrings(const std::vector<std::string> &values) {
        for (const std::string &value : values) {
            data_ += value;
            offsets_.push_back(static_cast<int32_t>(data_.size()));
        }
        buffers_[1] = offsets_.data();
        buffers_[2] = data_.data();
        schema.format = "u";
        schema.release = [](ArrowSchema *) { ADD_FAILURE() << "a borrowed schema was released"; };
        array.length = static_cast<int64_t>(values.size());
        array.n_buffers = 3;
        array.buffers = buffers_;
        array.release = [](ArrowArray *) { ADD_FAILURE() << "a borrowed array was released"; };
    }
    ArrowStrings(const ArrowStrings &) = delete;

    ArrowSchema schema{};
    ArrowArray array{};

private:
    std::string data_;
    std::vector<int32_t> offsets_{0};
    const void *buffers_[3]{};
};

#endif
