package dev.pqskip.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.pqskip.BinaryValues;
import dev.pqskip.ChunkBuilder;
import java.nio.ByteBuffer;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Hands the values of one chunk to its builder, in batches of PLAIN bytes. */
final class PlainValues extends PrimitiveConverter {
    private static final int BATCH_VALUES = 4096;
    private static final int BATCH_BYTES = 64 << 10;

    private final PrimitiveTypeName type;
    private final ChunkBuilder chunk;
    private final int[] offsets = new int[BATCH_VALUES + 1];
    private ByteBuffer batch = ByteBuffer.allocate(BATCH_BYTES).order(LITTLE_ENDIAN);
    private Dictionary dictionary;
    private int count;

    PlainValues(PrimitiveTypeName type, ChunkBuilder chunk) {
        this.type = type;
        this.chunk = chunk;
    }

    @Override
    public boolean hasDictionarySupport() {
        return true;
    }

    @Override
    public void setDictionary(Dictionary dictionary) {
        this.dictionary = dictionary;
    }

    @Override
    public void addValueFromDictionary(int id) {
        switch (type) {
            case BOOLEAN -> addBoolean(dictionary.decodeToBoolean(id));
            case INT32 -> addInt(dictionary.decodeToInt(id));
            case INT64 -> addLong(dictionary.decodeToLong(id));
            case FLOAT -> addFloat(dictionary.decodeToFloat(id));
            case DOUBLE -> addDouble(dictionary.decodeToDouble(id));
            default -> addBinary(dictionary.decodeToBinary(id));
        }
    }

    @Override
    public void addBoolean(boolean value) {
        append(1).put((byte) (value ? 1 : 0));
    }

    @Override
    public void addInt(int value) {
        append(Integer.BYTES).putInt(value);
    }

    @Override
    public void addLong(long value) {
        append(Long.BYTES).putLong(value);
    }

    @Override
    public void addFloat(float value) {
        append(Float.BYTES).putFloat(value);
    }

    @Override
    public void addDouble(double value) {
        append(Double.BYTES).putDouble(value);
    }

    @Override
    public void addBinary(Binary value) {
        append(value.length()).put(value.toByteBuffer());
    }

    /** Makes room for one value, which the caller then puts. */
    private ByteBuffer append(int length) {
        if (count == BATCH_VALUES || batch.remaining() < length) {
            flush();
        }
        if (batch.remaining() < length) {
            batch = ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
        }
        offsets[++count] = batch.position() + length;
        return batch;
    }

    /** Hands over the values that it still holds. */
    void flush() {
        chunk.addBinaries(BinaryValues.ofOffsets(batch.array(), offsets, count));
        count = 0;
        batch.clear();
    }
}
