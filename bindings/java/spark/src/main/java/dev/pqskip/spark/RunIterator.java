package dev.pqskip.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Reads runs one after another, with one reader open at a time.
 *
 * @param <T> stays generic, because Spark passes batches through an iterator that is declared to hold rows
 */
final class RunIterator<T> extends AbstractIterator<T> implements Closeable {
    private final java.util.Iterator<Runs.Run> runs;
    private final Function<Runs.Run, Iterator<T>> open;
    private final Runnable afterLastOpen;
    private Iterator<T> current;

    RunIterator(List<Runs.Run> runs, Function<Runs.Run, Iterator<T>> open, Runnable afterLastOpen) {
        this.runs = runs.iterator();
        this.open = open;
        this.afterLastOpen = afterLastOpen;
    }

    @Override
    public boolean hasNext() {
        while (current == null || !current.hasNext()) {
            close();
            if (!runs.hasNext()) {
                return false;
            }
            current = open.apply(runs.next());
            if (!runs.hasNext()) {
                afterLastOpen.run();
            }
        }
        return true;
    }

    @Override
    public T next() {
        return (hasNext() ? current : Iterator.<T>empty()).next();
    }

    @Override
    public void close() {
        Iterator<T> finished = current;
        current = null;
        if (finished instanceof Closeable reader) {
            try {
                reader.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
