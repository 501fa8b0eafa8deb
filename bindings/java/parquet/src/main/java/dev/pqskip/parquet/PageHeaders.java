package dev.pqskip.parquet;

import dev.pqskip.Footer;
import dev.pqskip.Page;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Where the data pages of a chunk lie, by their headers. parquet-java's readers do not tell. */
final class PageHeaders {
    private record Header(long offset, int length, int entries, boolean needsDictionary) {}

    private final List<Header> headers = new ArrayList<>();

    /** It has no pages if they do not fill the chunk exactly, as with some old writers. */
    PageHeaders(byte[] chunk, long offset) throws IOException {
        ByteArrayInputStream rest = new ByteArrayInputStream(chunk);
        while (rest.available() > 0) {
            int start = chunk.length - rest.available();
            PageHeader header = Util.readPageHeader(rest);
            if (header.compressed_page_size < 0 || rest.skip(header.compressed_page_size) < header.compressed_page_size) {
                headers.clear();
                return;
            }
            int length = chunk.length - rest.available() - start;
            if (header.isSetData_page_header()) {
                add(offset + start, length, header.data_page_header.num_values, header.data_page_header.encoding);
            } else if (header.isSetData_page_header_v2()) {
                add(offset + start, length, header.data_page_header_v2.num_values, header.data_page_header_v2.encoding);
            }
        }
    }

    /** How many values and nulls each page has. */
    int[] entries() {
        return headers.stream().mapToInt(Header::entries).toArray();
    }

    /** The pages, given the rows of each. Empty unless each has some, and together they have the row group's. */
    List<Page> withRows(long[] rows, Footer.RowGroup group) {
        if (LongStream.of(rows).sum() != group.rowCount() || LongStream.of(rows).anyMatch(count -> count <= 0)) {
            return List.of();
        }
        List<Page> pages = new ArrayList<>();
        long firstRow = group.firstRow();
        for (Header header : headers) {
            pages.add(new Page(header.offset, header.length, firstRow, rows[pages.size()], header.needsDictionary));
            firstRow += rows[pages.size() - 1];
        }
        return pages;
    }

    private void add(long offset, int length, int entries, Encoding encoding) {
        boolean needsDictionary = encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
        headers.add(new Header(offset, length, entries, needsDictionary));
    }
}
