package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The constants buffer of one program: the directory of its input columns, then its text literals and tables. */
public final class ConstantPool {
    private static final int DIRECTORY_WORDS_PER_COLUMN = 4;
    private static final int IN_CONSTANTS = 1 << 29;
    // Addresses past this limit refer to the text heap.
    private static final int MOST_BYTES = IN_CONSTANTS / 2;

    private final Map<Datum, Integer> addresses = new LinkedHashMap<>();
    private int words;
    private boolean hasHeap;

    public ConstantPool(int inputColumns) {
        words = Math.max(1, inputColumns * DIRECTORY_WORDS_PER_COLUMN);
    }

    /** The words that hold a literal. Text is stored here, and stands as its address and size. */
    int[] wordsOf(ScalarType type, Datum datum) {
        ByteBuffer bytes = datum.bytes();
        if (type.register() == Register.TEXT) {
            return new int[] {IN_CONSTANTS | (add(datum) * Integer.BYTES), bytes.remaining()};
        }
        int[] result = new int[Words.count(type.register())];
        bytes.asIntBuffer().get(result);
        return result;
    }

    /** Stores a table, and returns its word address. An entry is a word that is 0 for null, then the value's words. */
    int addTable(ScalarType type, List<Constant> entries) {
        int stride = tableStride(type);
        ByteBuffer table =
                ByteBuffer.allocate(entries.size() * stride * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        IntBuffer tableWords = table.asIntBuffer();
        for (int index = 0; index < entries.size(); index++) {
            Datum datum = entries.get(index).datum();
            if (datum != null) {
                tableWords.put(index * stride, 1).put(index * stride + 1, wordsOf(type, datum));
            }
        }
        return add(Datum.of(table.array()));
    }

    static int tableStride(ScalarType type) {
        return 1 + Words.count(type.register());
    }

    /** Stores some bytes, and returns their word address. */
    int add(Datum datum) {
        return addresses.computeIfAbsent(datum, key -> {
            int address = words;
            words += (int) Sizes.ceilDiv(key.bytes().remaining(), Integer.BYTES);
            return address;
        });
    }

    void noteHeap() {
        hasHeap = true;
    }

    /** Whether any kernel that reads these constants also makes text of its own. */
    public boolean hasHeap() {
        return hasHeap;
    }

    public long bytes() {
        return (long) words * Integer.BYTES;
    }

    /** Writes the constants for a batch whose columns lie at these places. */
    public void upload(Commands commands, GpuBuffer target, List<ColumnLayout> columns) {
        if (bytes() > MOST_BYTES) {
            throw new DoesNotFitException("A stage's literals", "the most bytes", bytes(), MOST_BYTES);
        }
        ByteBuffer directory = ByteBuffer.allocate(columns.size() * DIRECTORY_WORDS_PER_COLUMN * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        for (ColumnLayout column : columns) {
            directory
                    .putInt((int) (column.validity() / Integer.BYTES))
                    .putInt((int) (column.values() / Integer.BYTES))
                    .putInt((int) column.bytes())
                    .putInt(column.views() ? 2 : 1);
        }
        List<Commands.Span> spans = new ArrayList<>(List.of(new Commands.Span(0, directory.flip())));
        addresses.forEach(
                (datum, address) -> spans.add(new Commands.Span((long) address * Integer.BYTES, datum.bytes())));
        commands.write(target, spans);
    }
}
