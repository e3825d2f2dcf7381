package dev.sparkwebgpu.bridge.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.column.Encoding;

/**
 * Texts in the encodings {@code DELTA_LENGTH_BYTE_ARRAY} and {@code DELTA_BYTE_ARRAY}. A text of the second begins with bytes of
 * the one before it, so the host lays them end to end. It needs their lengths in any case, to know a batch's size.
 */
final class DeltaTexts {
    // Shared beginnings let a small page stand for any amount of text.
    private static final int MOST_BYTES = 64 << 20;

    private DeltaTexts() {}

    /** Returns a page's values in the {@code PLAIN} encoding. {@code width} is 0, unless they must all have that length. */
    static ByteBuffer asPlain(Page page, int width) {
        ByteBuffer bytes = page.values();
        int[] shared =
                page.encoding() == Encoding.DELTA_BYTE_ARRAY ? new DeltaNumbers(bytes, page.entries()).ints() : null;
        int[] own = new DeltaNumbers(bytes, page.entries()).ints();
        shared = shared == null ? new int[own.length] : shared;
        UndecodableException.require(shared.length == own.length, "lengths of two counts");
        int sizeBytes = width == 0 ? Integer.BYTES : 0;
        ByteBuffer plain = Page.rest(
                ByteBuffer.allocate(checkedBytes(shared, own, bytes.remaining(), width) + sizeBytes * own.length));
        for (int index = 0, before = 0, at = 0, from = bytes.position(); index < own.length; index++) {
            if (width == 0) {
                plain.putInt(at, shared[index] + own[index]);
            }
            at += sizeBytes;
            plain.put(at, plain, before, shared[index]).put(at + shared[index], bytes, from, own[index]);
            before = at;
            at += shared[index] + own[index];
            from += own[index];
        }
        return plain;
    }

    private static int checkedBytes(int[] shared, int[] own, int storedBytes, int width) {
        long total = 0;
        long stored = 0;
        long before = 0;
        for (int index = 0; index < own.length; index++) {
            UndecodableException.require(
                    shared[index] >= 0 && shared[index] <= before && own[index] >= 0, "a length that is not possible");
            before = (long) shared[index] + own[index];
            UndecodableException.require(width == 0 || before == width, "a value of another length than its type's");
            total += before;
            stored += own[index];
        }
        UndecodableException.require(
                stored <= storedBytes && total <= MOST_BYTES, "texts that are too long for their page");
        return (int) total;
    }
}
