package dev.sparkwebgpu.kernels.op.pack;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;

/**
 * Finds the text columns of a batch that have few and short values, and numbers those values. Their codes pack into a small part
 * of the text's size. One coder serves the batches of one task, and does not try a column again once that has had too many values.
 */
public final class TextCoder {
    public static final int LONGEST_BYTES = 252;

    private static final int SLOT_WORDS = 1 + LONGEST_BYTES / Integer.BYTES;
    private static final int MOST_VALUES = 1024;
    private static final int SAMPLE_ROWS = 4 * MOST_VALUES;
    // Shorter text gains little, and would take less room on the device than its start and end do.
    private static final int FEWEST_BYTES_PER_ROW = 8;
    // Each part has a copy of the dictionary.
    private static final int FEWEST_ROWS_PER_VALUE = 8;
    private static final KernelSource LIST_TEXTS =
            Cells.kernel("pack/list_texts", "const SLOT_WORDS = " + SLOT_WORDS + "u;\n");
    private static final KernelSource WRITE_CODES = WgslLibrary.kernel("pack/write_codes");

    private record Listed(int column, HashedRows hashed, List<byte[]> values) {}

    private record Attempt(int column, HashedRows hashed, ByteBuffer slots) {}

    // How many values each column had when it was last tried. One that cannot be coded for another reason has too many.
    private final Map<Integer, Integer> valueCounts = new HashMap<>();

    /**
     * Returns the distinct values of each column that it has coded, in the order of their codes. The codes are ints, which overwrite
     * the column's text. It waits for the device if any column may suit.
     *
     * @param texts the layouts of the text columns, by their numbers
     * @param parts into how many parts the rows will be cut
     */
    public Map<Integer, List<byte[]>> code(
            DeviceProgram.Execution execution,
            DeviceBatch batch,
            Map<Integer, ColumnLayout> texts,
            int parts,
            GpuBuffer scratch) {
        int mostValues = Math.min(MOST_VALUES, batch.rows() / parts / FEWEST_ROWS_PER_VALUE);
        List<Integer> columns = texts.entrySet().stream()
                .filter(text -> text.getValue().byteCount() >= (long) FEWEST_BYTES_PER_ROW * batch.rows())
                .map(Map.Entry::getKey)
                .toList();
        // A sample spares hashing all of a column of many values.
        List<Integer> untried = columns.stream()
                .filter(column -> !valueCounts.containsKey(column))
                .toList();
        DeviceBatch sample = new DeviceBatch(batch.buffer(), Math.min(batch.rows(), SAMPLE_ROWS), batch.columns());
        listValues(execution, sample, texts, untried, mostValues, scratch);

        Map<Integer, List<byte[]>> dictionaries = new HashMap<>();
        List<Integer> likely = columns.stream()
                .filter(column -> valueCounts.getOrDefault(column, Integer.MAX_VALUE) <= mostValues)
                .toList();
        listValues(execution, batch, texts, likely, mostValues, scratch).forEach(listed -> {
            int codes = (int) (requireNonNull(texts.get(listed.column)).bytes() / Integer.BYTES);
            int[] parameters = {batch.rows(), listed.hashed.firsts(), listed.hashed.numbers(), codes};
            execution
                    .commands()
                    .dispatch(
                            execution.device().kernel(WRITE_CODES), batch.rows(), parameters, scratch, batch.buffer());
            dictionaries.put(listed.column, listed.values);
        });
        return dictionaries;
    }

    /** Tries as many columns as the scratch space has room for, and notes how many values they have. */
    private List<Listed> listValues(
            DeviceProgram.Execution execution,
            DeviceBatch batch,
            Map<Integer, ColumnLayout> texts,
            List<Integer> columns,
            int mostValues,
            GpuBuffer scratch) {
        if (columns.isEmpty()) {
            return List.of();
        }
        RowSlice slice = RowSlice.of(execution, batch, scratch);
        long neededWords = (long) batch.rows() * HashedRows.SCRATCH_BYTES_PER_ROW / Integer.BYTES
                + PrefixSum.mostScratchWords(batch.rows())
                + (mostValues + 1L) * SLOT_WORDS;
        List<Attempt> attempts = new ArrayList<>();
        for (int column : columns) {
            if (slice.scratch().mark() + neededWords <= scratch.size() / Integer.BYTES) {
                attempts.add(attempt(slice, column, requireNonNull(texts.get(column)), mostValues));
            }
        }
        // The flag for a very long text only means that no column is coded.
        IntSupplier flags = slice.commands().readWord(scratch, 0);
        slice.commands().await();
        List<Listed> found = new ArrayList<>();
        for (Attempt attempt : attempts) {
            int count = flags.getAsInt() == 0 ? attempt.hashed.groups() : Integer.MAX_VALUE;
            Optional<List<byte[]>> values = count <= mostValues ? dictionaryOf(attempt) : Optional.empty();
            values.ifPresent(dictionary -> found.add(new Listed(attempt.column, attempt.hashed, dictionary)));
            valueCounts.put(attempt.column, count <= mostValues && values.isEmpty() ? Integer.MAX_VALUE : count);
        }
        return found;
    }

    private static Attempt attempt(RowSlice slice, int column, ColumnLayout layout, int mostValues) {
        Cells.Column text = new Cells.Column(Primitive.BINARY, layout);
        HashedRows hashed = HashedRows.record(slice, List.of(text), null);
        slice.scratch().release(hashed.table());
        int address = slice.scratch().allocate((long) mostValues * SLOT_WORDS);
        slice.dispatch(
                LIST_TEXTS, slice.rows(), Cells.parameters(9).put(text.words()).put(new int[] {
                    slice.rows(), hashed.firsts(), hashed.numbers(), address, mostValues
                }));
        ByteBuffer slots =
                ByteBuffer.allocate(mostValues * SLOT_WORDS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        slice.commands().read(slice.scratch().since(address), slots);
        return new Attempt(column, hashed, slots);
    }

    private static Optional<List<byte[]>> dictionaryOf(Attempt attempt) {
        List<byte[]> values = new ArrayList<>();
        for (int code = 0; code < attempt.hashed.groups(); code++) {
            int slot = code * SLOT_WORDS * Integer.BYTES;
            int size = attempt.slots.getInt(slot);
            if (size > LONGEST_BYTES) {
                return Optional.empty();
            }
            values.add(new byte[size]);
            attempt.slots.get(slot + Integer.BYTES, values.get(code));
        }
        return Optional.of(values);
    }

    public static List<KernelSource> commonKernels() {
        return List.of(LIST_TEXTS, WRITE_CODES);
    }
}
