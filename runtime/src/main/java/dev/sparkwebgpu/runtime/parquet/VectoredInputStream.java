package dev.sparkwebgpu.runtime.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.VectoredReadUtils;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.io.ParquetFileRange;

/** Reads the column chunks of a row group in parallel, and nearby chunks as one. */
final class VectoredInputStream extends CoalescingInputStream {
    private static final int WIDEST_GAP = 128 << 10;
    private static final int MOST_MERGED_BYTES = 32 << 20;

    private final ParallelFetcher file;

    VectoredInputStream(ParallelFetcher file) {
        super(file);
        this.file = file;
    }

    @Override
    public boolean readVectoredAvailable(ByteBufferAllocator allocator) {
        return true;
    }

    /** The buffers are valid until the next call. */
    @Override
    public void readVectored(List<ParquetFileRange> ranges, ByteBufferAllocator unused) throws IOException {
        List<FileRange> requests = merged(ranges.stream()
                .filter(range ->
                        buffered.stream().noneMatch(buffer -> buffer.covers(range.getOffset(), range.getLength())))
                .sorted(Comparator.comparingLong(ParquetFileRange::getOffset))
                .toList());
        List<Piece> pieces = new ArrayList<>(buffered);
        Iterator<ByteBuffer> buffers = file.fetch(requests).iterator();
        requests.forEach(request -> pieces.add(new Piece(request.getOffset(), buffers.next())));
        for (ParquetFileRange range : ranges) {
            Piece piece = requireNonNull(find(pieces, range.getOffset(), range.getLength()));
            range.setDataReadFuture(
                    CompletableFuture.completedFuture(piece.slice(range.getOffset(), range.getLength())));
            // Where an old writer gave the last chunk too small a size, Parquet reads on from here.
            seek(range.getOffset() + range.getLength());
        }
    }

    private static List<FileRange> merged(List<ParquetFileRange> ranges) {
        List<FileRange> sorted = ranges.stream()
                .map(range -> FileRange.createFileRange(range.getOffset(), range.getLength()))
                .toList();
        return List.copyOf(VectoredReadUtils.mergeSortedRanges(sorted, 1, WIDEST_GAP + 1, MOST_MERGED_BYTES));
    }
}
