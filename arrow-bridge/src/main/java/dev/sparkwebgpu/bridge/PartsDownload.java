package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.pack.Packer;
import dev.sparkwebgpu.kernels.op.pack.TextCoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Downloads a batch as the same pieces that {@link BatchPartitioner#sorted} produces. The device packs the rows, so
 * they never become Arrow vectors.
 */
public final class PartsDownload {
    // Below these sizes, packing on the host is cheaper than another wait for the device, or a workgroup for each part.
    private static final long FEWEST_BYTES = 2 << 20;
    private static final int FEWEST_ROWS_PER_PART = 64;

    private final DeviceBatch batch;
    private final List<ColumnType> types;
    private final int parts;
    // The bytes of the dictionary of each text column that has codes.
    private final Map<Integer, byte[]> dictionaries = new TreeMap<>();

    /**
     * {@code types} describes the batch's leading columns, and must be {@link #supported}. The batch's last column
     * holds each row's part.
     */
    public PartsDownload(DeviceBatch batch, List<ColumnType> types, int parts) {
        this.batch = batch;
        this.types = types;
        this.parts = parts;
    }

    /** It packs each column that is not boolean, and then the codes of these columns. */
    private Packer packer(Collection<Integer> coded) {
        Stream<Packer.Column> own = IntStream.range(0, types.size())
                .filter(column -> !isBoolean(column))
                .mapToObj(column -> new Packer.Column(
                        batch.columns().get(column).values(),
                        isText(column) ? 1 : (int) ArrowFields.valueBytes(types.get(column), 1) / Integer.BYTES,
                        isText(column)));
        Stream<Packer.Column> codes = coded.stream()
                .map(column -> new Packer.Column(batch.columns().get(column).bytes(), 1, false));
        return new Packer(Stream.concat(own, codes).toList(), batch.rows(), parts);
    }

    /** Has the text columns that suit {@code coder} read as codes, if {@code scratch} has room to pack those too. */
    public void code(DeviceProgram.Execution execution, TextCoder coder, GpuBuffer scratch) {
        Map<Integer, ColumnLayout> texts = IntStream.range(0, types.size())
                .filter(this::isText)
                .boxed()
                .collect(Collectors.toMap(column -> column, batch.columns()::get));
        if (packer(texts.keySet()).scratchBytes() <= scratch.size()) {
            coder.code(execution, batch, texts, parts, scratch)
                    .forEach((column, values) -> dictionaries.put(column, CodedText.dictionaryOf(values)));
        }
    }

    /**
     * Passes each part that has rows to {@code pieces}, unless the host would pack them better. Returns whether it did.
     * If the batch is flagged, passes none and throws {@link FlaggedException}.
     *
     * @param batch the output of a {@link SlicedProgram}, whose last column holds each row's part
     * @param types the batch's leading columns
     * @param coder is null if text is to stay as it is
     */
    public static boolean tryRead(
            DeviceProgram.Execution execution,
            DeviceBatch batch,
            List<ColumnType> types,
            int parts,
            @Nullable TextCoder coder,
            ObjIntConsumer<PackedBatch> pieces) {
        if (!supported(types)) {
            return false;
        }
        PartsDownload download = new PartsDownload(batch, types, parts);
        GpuBuffer scratch = SlicedProgram.spareBuffer(execution);
        boolean pays = download.paysAndFits(scratch);
        if (pays) {
            if (coder != null) {
                download.code(execution, coder, scratch);
            }
            download.read(execution.device(), execution.commands(), scratch, pieces);
        }
        return pays;
    }

    private static boolean supported(List<ColumnType> types) {
        return types.stream()
                .allMatch(type -> ArrowFields.isWords(type) || ArrowFields.isText(type) || type == Primitive.BOOLEAN);
    }

    private boolean paysAndFits(GpuBuffer scratch) {
        return batch.buffer().size() >= FEWEST_BYTES
                && batch.rows() / parts >= FEWEST_ROWS_PER_PART
                && packer(List.of()).scratchBytes() <= scratch.size();
    }

    private boolean isText(int column) {
        return ArrowFields.isText(types.get(column));
    }

    private boolean isBoolean(int column) {
        return types.get(column) == Primitive.BOOLEAN;
    }

    /**
     * Passes each part that has rows to {@code pieces}. If the batch is flagged, passes none and throws
     * {@link FlaggedException}.
     */
    public void read(GpuDevice device, Commands commands, GpuBuffer scratch, ObjIntConsumer<PackedBatch> pieces) {
        List<Bitmaps> bitmaps = IntStream.range(0, types.size())
                .mapToObj(column -> new Bitmaps(
                        readBits(commands, batch.columns().get(column).validity()),
                        readBits(
                                commands,
                                isBoolean(column) ? batch.columns().get(column).values() : 0)))
                .toList();
        long partNumbers = batch.columns().get(batch.columns().size() - 1).values();
        Packer.Packed packed =
                packer(dictionaries.keySet()).pack(device, commands, batch.buffer(), partNumbers, scratch);
        int[] present = IntStream.range(0, parts)
                .filter(part -> packed.firstRow(part + 1) > packed.firstRow(part))
                .toArray();
        List<Commands.Span> numbers = new ArrayList<>();
        List<byte[][]> columns = IntStream.range(0, types.size())
                .mapToObj(column -> isBoolean(column)
                        ? cutBooleans(packed, present, bitmaps.get(column))
                        : readColumn(
                                commands,
                                packed,
                                column,
                                present,
                                bitmaps.get(column).nulls(),
                                numbers))
                .toList();
        commands.read(packed.buffer(), numbers);
        commands.await();
        for (int index = 0; index < present.length; index++) {
            int piece = index;
            int part = present[piece];
            pieces.accept(
                    new PackedBatch(
                            packed.firstRow(part + 1) - packed.firstRow(part),
                            columns.stream().map(column -> column[piece]).toList()),
                    part);
        }
    }

    /** A column's validity bits and boolean values. A buffer is empty if the column has no such bitmap. */
    private record Bitmaps(ByteBuffer validity, ByteBuffer booleans) {
        BitSet nulls() {
            BitSet nulls = BitSet.valueOf(validity);
            nulls.flip(0, validity.capacity() * Byte.SIZE);
            return nulls;
        }
    }

    private ByteBuffer readBits(Commands commands, long offset) {
        ByteBuffer bits = ByteBuffer.allocate(offset == 0 ? 0 : (int) Sizes.bytesOfBits(batch.rows()));
        commands.read(wordsAt(offset, bits.capacity()), bits);
        return bits;
    }

    private GpuBuffer wordsAt(long offset, long bytes) {
        return batch.buffer().slice(offset, Sizes.roundUp(bytes, Integer.BYTES));
    }

    /**
     * Returns a {@link KryoColumn} for each piece, still to be filled. Records the read of the text, and adds the spans
     * for the packed numbers to {@code numbers}, which the caller reads.
     */
    private byte[][] readColumn(
            Commands commands,
            Packer.Packed packed,
            int column,
            int[] present,
            BitSet nulls,
            List<Commands.Span> numbers) {
        ColumnLayout layout = batch.columns().get(column);
        int packedColumn = packedBefore(column);
        byte[] dictionary = dictionaries.get(column);
        int ofNumbers = dictionary == null
                ? packedColumn
                : packedBefore(types.size())
                        + List.copyOf(dictionaries.keySet()).indexOf(column);
        byte[][] pieces = new byte[present.length][];
        List<Commands.Span> texts = new ArrayList<>();
        for (int piece = 0; piece < present.length; piece++) {
            int part = present[piece];
            int first = packed.firstRow(part);
            int rows = packed.firstRow(part + 1) - first;
            int numberBytes = (int) (packed.offset(ofNumbers, part + 1) - packed.offset(ofNumbers, part));
            int textStart = isText(column) ? packed.firstWord(packedColumn, part) : 0;
            long textEnd = isText(column) && piece + 1 < present.length
                    ? packed.firstWord(packedColumn, present[piece + 1])
                    : layout.byteCount();
            int textBytes = (int) textEnd - textStart;
            byte[] validity = validityOf(nulls.get(first, first + rows), rows);
            ByteBuffer body;
            if (dictionary == null) {
                body = KryoColumn.blank(types.get(column), rows, validity, numberBytes, textBytes);
                texts.add(new Commands.Span(textStart, body.slice(numberBytes, textBytes)));
            } else {
                body = KryoColumn.blankCoded(types.get(column), rows, validity, numberBytes, dictionary, textBytes);
            }
            numbers.add(new Commands.Span(packed.offset(ofNumbers, part), body.slice(0, numberBytes)));
            pieces[piece] = KryoColumn.arrayOf(body);
        }
        commands.read(wordsAt(layout.bytes(), texts.isEmpty() ? 0 : layout.byteCount()), texts);
        return pieces;
    }

    private int packedBefore(int column) {
        return (int)
                IntStream.range(0, column).filter(before -> !isBoolean(before)).count();
    }

    private static byte[][] cutBooleans(Packer.Packed packed, int[] present, Bitmaps bitmaps) {
        BitSet nulls = bitmaps.nulls();
        BitSet values = BitSet.valueOf(bitmaps.booleans());
        return Arrays.stream(present)
                .mapToObj(part -> {
                    int first = packed.firstRow(part);
                    int rows = packed.firstRow(part + 1) - first;
                    byte[] validity = validityOf(nulls.get(first, first + rows), rows);
                    return KryoColumn.arrayOf(
                            KryoColumn.blank(Primitive.BOOLEAN, rows, validity, (int) Sizes.bytesOfBits(rows), 0)
                                    .put(values.get(first, first + rows).toByteArray()));
                })
                .toArray(byte[][]::new);
    }

    /** Converts null positions to a validity bitmap, which is empty if there are no nulls. */
    private static byte[] validityOf(BitSet nulls, int rows) {
        if (nulls.isEmpty()) {
            return new byte[0];
        }
        nulls.flip(0, rows);
        return Arrays.copyOf(nulls.toByteArray(), (int) Sizes.bytesOfBits(rows));
    }
}
