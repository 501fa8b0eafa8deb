// The local file system, with a count of the bytes that are read from it.
#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/localfs.h>

#include <atomic>

class CountingFileSystem : public arrow::fs::LocalFileSystem {
public:
    int64_t bytes_read() const { return bytes_read_; }

    using LocalFileSystem::OpenInputFile;
    arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenInputFile(const std::string &path) override {
        ARROW_ASSIGN_OR_RAISE(auto file, LocalFileSystem::OpenInputFile(path));
        return std::make_shared<CountingFile>(std::move(file), bytes_read_);
    }

private:
    /// Arrow's positioned reads fall back on Seek and Read, so these see every byte.
    class CountingFile : public arrow::io::RandomAccessFile {
    public:
        CountingFile(std::shared_ptr<RandomAccessFile> file, std::atomic<int64_t> &count)
            : file_(std::move(file)), count_(count) {}

        arrow::Result<int64_t> Read(int64_t length, void *out) override {
            ARROW_ASSIGN_OR_RAISE(const int64_t read, file_->Read(length, out));
            count_ += read;
            return read;
        }

        arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t length) override {
            ARROW_ASSIGN_OR_RAISE(auto buffer, file_->Read(length));
            count_ += buffer->size();
            return buffer;
        }

        arrow::Status Seek(int64_t position) override { return file_->Seek(position); }
        arrow::Result<int64_t> Tell() const override { return file_->Tell(); }
        arrow::Result<int64_t> GetSize() override { return file_->GetSize(); }
        arrow::Status Close() override { return file_->Close(); }
        bool closed() const override { return file_->closed(); }

    private:
        std::shared_ptr<RandomAccessFile> file_;
        std::atomic<int64_t> &count_;
    };

    std::atomic<int64_t> bytes_read_ = 0;
};
