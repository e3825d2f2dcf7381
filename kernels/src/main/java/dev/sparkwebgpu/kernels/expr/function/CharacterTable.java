package dev.sparkwebgpu.kernels.expr.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.expr.Datum;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds a table of what each character becomes, in the layout that library/letter_case.wgsl describes. */
public final class CharacterTable {
    /** How many neighbouring code points are stored together. */
    public static final int PAGE_SIZE = 64;

    private static final int HEADER_WORDS = 2;
    private static final int SIZE_BITS = 4;
    private static final int KEPT = 0;
    private static final int DOUBTED = -1;

    // A null replacement stands for a doubt.
    private final NavigableMap<Integer, @Nullable String> replacements = new TreeMap<>();
    private int laterEntry = KEPT;

    /** The replacement may be empty, and may have up to 15 bytes. */
    public void replace(int codePoint, String replacement) {
        replacements.put(codePoint, replacement);
    }

    public void doubt(int codePoint) {
        replacements.put(codePoint, null);
    }

    /** Doubts all code points past the last page that has a replacement. */
    public void doubtLaterPages() {
        laterEntry = DOUBTED;
    }

    public Datum build() {
        int pages = replacements.isEmpty() ? 0 : replacements.lastKey() / PAGE_SIZE + 1;
        int[] changedPages = replacements.keySet().stream()
                .mapToInt(codePoint -> codePoint / PAGE_SIZE)
                .distinct()
                .toArray();
        int firstPageWord = HEADER_WORDS + (pages + 1) / 2;
        // The first stored page keeps every character, and serves for all pages that have no change.
        ByteBuffer words = ByteBuffer.allocate((firstPageWord + (changedPages.length + 1) * PAGE_SIZE) * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        words.putInt(pages).putInt(laterEntry);
        ByteArrayOutputStream texts = new ByteArrayOutputStream();
        for (int stored = 1; stored <= changedPages.length; stored++) {
            int page = changedPages[stored - 1];
            words.putShort(HEADER_WORDS * Integer.BYTES + page * Short.BYTES, (short) stored);
            words.position((firstPageWord + stored * PAGE_SIZE) * Integer.BYTES);
            for (int codePoint = page * PAGE_SIZE; codePoint < (page + 1) * PAGE_SIZE; codePoint++) {
                String replacement = replacements.get(codePoint);
                if (replacement == null) {
                    words.putInt(replacements.containsKey(codePoint) ? DOUBTED : KEPT);
                } else {
                    byte[] bytes = replacement.getBytes(UTF_8);
                    words.putInt(((words.capacity() + texts.size()) << SIZE_BITS) | bytes.length);
                    texts.writeBytes(bytes);
                }
            }
        }
        return Datum.of(ByteBuffer.allocate(words.capacity() + texts.size())
                .put(words.array())
                .put(texts.toByteArray())
                .array());
    }
}
