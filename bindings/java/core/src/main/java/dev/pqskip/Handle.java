package dev.pqskip;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Optional;
import java.util.concurrent.locks.StampedLock;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * An object that owns native memory. Close it to free that at once; otherwise it is freed after garbage collection.
 *
 * <p>Threads may share any handle. Calls that only read run side by side, and calls that change it take turns.
 * Handles are independent, so close them in any order. A call on a closed one throws {@link IllegalStateException}.
 */
public abstract class Handle implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Resource resource;
    private final Cleaner.Cleanable cleanable;

    /** The cleaner's view of a handle, which must not keep the handle reachable. */
    private static final class Resource implements Runnable {
        final StampedLock lock = new StampedLock();
        final long address;
        final LongConsumer free;
        boolean isFreed;

        Resource(long address, LongConsumer free) {
            this.address = address;
            this.free = free;
        }

        @Override
        public void run() {
            long stamp = lock.writeLock();
            try {
                isFreed = true;
                free.accept(address);
            } finally {
                lock.unlockWrite(stamp);
            }
        }
    }

    Handle(long address, LongConsumer free) {
        resource = new Resource(address, free);
        cleanable = CLEANER.register(this, resource);
    }

    /** Frees the native memory, once any call in progress has returned. Closing again does nothing. */
    @Override
    public final void close() {
        cleanable.clean();
    }

    /**
     * Runs a call that takes the handle as const. It must not use this handle again, or run a user's code. Where a
     * call needs a {@link Footer} and another handle, it locks the footer last.
     */
    final <T> T read(LongFunction<T> call) {
        long stamp = resource.lock.readLock();
        try {
            return call.apply(address());
        } finally {
            resource.lock.unlockRead(stamp);
            Reference.reachabilityFence(this);
        }
    }

    /** As {@link #read}, with an address of 0 for none. */
    static <T> T readOrNull(Optional<? extends Handle> handle, LongFunction<T> call) {
        return handle.isPresent() ? handle.get().read(call) : call.apply(0);
    }

    /** As {@link #read}, for a call that needs the handle to itself. */
    final <T> T update(LongFunction<T> call) {
        long stamp = resource.lock.writeLock();
        try {
            return call.apply(address());
        } finally {
            resource.lock.unlockWrite(stamp);
            Reference.reachabilityFence(this);
        }
    }

    final void write(LongConsumer call) {
        update(Convert.returningNothing(call));
    }

    /** Orders two handles of one type, so that calls which lock both cannot deadlock. */
    final boolean locksBefore(Handle other) {
        return resource.address < other.resource.address;
    }

    private long address() {
        if (resource.isFreed) {
            throw new IllegalStateException("the " + getClass().getSimpleName() + " is closed");
        }
        return resource.address;
    }
}
