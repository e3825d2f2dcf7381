package dev.sparkwebgpu.runtime.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file for Parquet's reader, in few requests, since each takes tens of milliseconds at an object store. The many small
 * reads of the footer and the indexes come from buffers of 64 KiB.
 */
class CoalescingInputStream extends SeekableInputStream {
    private static final int READ_AHEAD_BYTES = 64 << 10;
    // One buffer holds the column indexes, one the offset indexes, and the others the dictionaries that filters read.
    private static final int MOST_BUFFERS = 8;

    record Piece(long offset, ByteBuffer bytes) {
        boolean covers(long from, int count) {
            return from >= offset && from + count <= offset + bytes.limit();
        }

        ByteBuffer slice(long from, int count) {
            return bytes.slice((int) (from - offset), count);
        }
    }

    private final RangeFetcher file;
    final Deque<Piece> buffered = new ArrayDeque<>();
    private long position;

    CoalescingInputStream(RangeFetcher file) {
        this.file = file;
    }

    RangeFetcher fetcher() {
        return file;
    }

    static @Nullable Piece find(Iterable<Piece> pieces, long offset, int count) {
        for (Piece piece : pieces) {
            if (piece.covers(offset, count)) {
                return piece;
            }
        }
        return null;
    }

    private ByteBuffer next(int count) throws IOException {
        Piece buffer = find(buffered, position, count);
        if (buffer == null) {
            // At the file's end a buffer reaches back, to the footer and often all of a small file.
            long end = Math.max(position + count, Math.min(position + READ_AHEAD_BYTES, file.length()));
            long start = Math.min(position, Math.max(end - READ_AHEAD_BYTES, 0));
            buffer = new Piece(start, file.fetch(start, (int) (end - start)));
            buffered.addFirst(buffer);
            if (buffered.size() > MOST_BUFFERS) {
                buffered.removeLast();
            }
        }
        position += count;
        return buffer.slice(position - count, count);
    }

    @Override
    public int read() throws IOException {
        return position < file.length() ? Byte.toUnsignedInt(next(1).get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int start, int most) throws IOException {
        return read(ByteBuffer.wrap(bytes, start, most));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (position >= file.length() && target.hasRemaining()) {
            return -1;
        }
        int count = (int) Math.min(target.remaining(), file.length() - position);
        target.put(next(count));
        return count;
    }

    @Override
    public void readFully(byte[] bytes) throws IOException {
        readFully(ByteBuffer.wrap(bytes));
    }

    @Override
    public void readFully(byte[] bytes, int start, int count) throws IOException {
        readFully(ByteBuffer.wrap(bytes, start, count));
    }

    @Override
    public void readFully(ByteBuffer target) throws IOException {
        int count = target.remaining();
        if (count > READ_AHEAD_BYTES && target.hasArray()) {
            file.fetch(position, target.slice());
            target.position(target.limit());
            position += count;
        } else {
            target.put(next(count));
        }
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void seek(long newPosition) {
        position = newPosition;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
