package dev.pqskip;

import java.nio.ByteBuffer;

/** The remaining bytes of a buffer, as the shim takes them. The buffer's position does not move. */
record Loan(Object source, int mode, int offset, int length) {
    static Loan copying(ByteBuffer bytes) {
        if (bytes.isDirect()) {
            return of(bytes, Native.COPY_BUFFER);
        }
        ByteBuffer array = bytes.slice();
        if (!array.hasArray()) {
            array = ByteBuffer.allocate(array.capacity()).put(array);
        }
        return new Loan(array.array(), Native.COPY_ARRAY, array.arrayOffset(), array.capacity());
    }

    static Loan lending(ByteBuffer bytes) {
        if (!bytes.isDirect()) {
            throw new IllegalArgumentException("only a direct buffer can be lent");
        }
        return of(bytes, Native.LEND_BUFFER);
    }

    /** A slice has bounds that no other thread can move. */
    private static Loan of(ByteBuffer direct, int mode) {
        ByteBuffer slice = direct.slice();
        if (slice.hasRemaining()) {
            // This throws if the buffer is a view of a memory segment that has been freed.
            slice.get(0);
        }
        return new Loan(slice, mode, 0, slice.capacity());
    }
}
