package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.decode.Unpacker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Loads {@link PackedRows}. The columns that the host has unpacked come first in the buffer, and the device unpacks the others. */
final class Unpacking implements Batch.Load {
    private final List<PackedBatch> pieces;
    private final Upload upload;
    private final Unpacker unpacker = new Unpacker();
    private final List<ColumnLayout> layouts = new ArrayList<>();
    private final int rows;
    private long bytes;

    /** One piece of a column, with an input that is past its validity. */
    private record Piece(Input input, int rows) {
        byte[] packed() {
            return input.getBuffer();
        }
    }

    /** {@code upload} has the columns that this does not {@linkplain #takes take}. */
    Unpacking(List<ColumnType> types, List<PackedBatch> pieces, Upload upload) {
        this.pieces = pieces;
        this.upload = upload;
        rows = pieces.stream().mapToInt(PackedBatch::rows).sum();
        bytes = upload.bytes();
        Iterator<ColumnLayout> uploaded = upload.columns().iterator();
        for (int column = 0; column < types.size(); column++) {
            ColumnType type = types.get(column);
            if (!takes(type)) {
                Stream.generate(uploaded::next).limit(type.flatCount()).forEach(layouts::add);
                continue;
            }
            List<Piece> ofColumn = new ArrayList<>();
            long validity = addValidity(column, ofColumn);
            layouts.add(
                    ArrowFields.isText(type)
                            ? addText(ofColumn, validity)
                            : addNumbers(ofColumn, validity, ((ScalarType) type).bits() / Byte.SIZE));
        }
    }

    static boolean takes(ColumnType type) {
        return ArrowFields.isWords(type) || ArrowFields.isText(type);
    }

    /** Opens a column's pieces, and returns the offset of its validity. */
    private long addValidity(int column, List<Piece> opened) {
        BitSet nulls = new BitSet();
        int first = 0;
        for (PackedBatch piece : pieces) {
            byte[] packed = piece.columns().get(column);
            Input input = KryoColumn.open(packed);
            int length = input.readInt();
            int firstRow = first;
            KryoColumn.forEachNull(KryoColumn.readValidity(input, length), length, row -> nulls.set(firstRow + row));
            opened.add(new Piece(input, length));
            first += length;
        }
        if (nulls.isEmpty()) {
            return 0;
        }
        nulls.flip(0, rows);
        byte[] bits = Arrays.copyOf(nulls.toByteArray(), (int) Sizes.bytesOfBits(rows));
        long validity = allocate(bits.length);
        unpacker.addPlain(ByteBuffer.wrap(bits), validity);
        return validity;
    }

    private ColumnLayout addNumbers(List<Piece> column, long validity, int width) {
        long values = allocate((long) rows * width);
        List<Unpacker.Lane> lanes = new ArrayList<>();
        for (int lane = 0; lane < width; lane += Long.BYTES) {
            lanes.add(unpacker.addLane(values + lane, width));
        }
        column.forEach(piece -> addGroups(piece, lanes, 0));
        return new ColumnLayout(rows, validity, values, 0, 0);
    }

    /** Sends a piece's packed numbers, and leaves its input after them. */
    private void addGroups(Piece piece, List<Unpacker.Lane> lanes, int added) {
        long address = unpacker.nextAddress();
        for (int first = 0; first < piece.rows; first += PackedIntegers.GROUP) {
            for (Unpacker.Lane lane : lanes) {
                PackedIntegers.locate(
                        Math.min(PackedIntegers.GROUP, piece.rows - first), piece.input, address, lane, added);
            }
        }
        unpacker.place(ByteBuffer.wrap(piece.packed(), 0, piece.input.position() + PackedIntegers.SLACK));
    }

    /** If any piece has codes, the rows are views of the text: that of the other pieces, and then all dictionaries. */
    private ColumnLayout addText(List<Piece> column, long validity) {
        long coded = column.stream()
                .filter(piece -> KryoColumn.isCoded(piece.packed()))
                .count();
        long start = bytes;
        long offsets = coded > 0 && coded == column.size() ? 0 : allocate(Unpacker.bytesForOffsets(rows));
        Optional<Unpacker.Lane> sizes = offsets == 0 ? Optional.empty() : Optional.of(unpacker.addSizes(offsets));
        long views = coded == 0 ? 0 : allocate((long) rows * Long.BYTES);
        Optional<Unpacker.Lane> codes =
                coded == 0 ? Optional.empty() : Optional.of(unpacker.addLane(views, Long.BYTES));
        List<ByteBuffer> texts = new ArrayList<>();
        List<CodedText> dictionaries = new ArrayList<>();
        int entries = 0;
        for (Piece piece : column) {
            if (KryoColumn.isCoded(piece.packed())) {
                CodedText dictionary = CodedText.read(piece.input, piece.rows);
                dictionaries.add(dictionary);
                addGroups(piece, List.of(codes.orElseThrow()), 1 + entries);
                entries += dictionary.values();
                sizes.ifPresent(lane -> lane.addZeros(piece.rows));
            } else {
                addGroups(piece, List.of(sizes.orElseThrow()), 0);
                texts.add(ByteBuffer.wrap(piece.packed(), piece.input.position(), textBytes(piece)));
                codes.ifPresent(lane -> lane.addZeros(piece.rows));
            }
        }
        if (coded > 0) {
            unpacker.addViews(views, offsets, rows, startsOf(dictionaries, sizeOf(texts)));
            dictionaries.forEach(dictionary -> texts.add(dictionary.bytes()));
        }
        long text = allocate(sizeOf(texts));
        unpacker.addText(texts, text);
        // A program sizes its workspace by its input, and will write each row's text in full.
        long inFull = column.stream()
                .mapToLong(piece -> KryoColumn.unpackedBytes(piece.packed()))
                .sum();
        allocate(Math.max(0, inFull - (bytes - start)));
        return new ColumnLayout(rows, validity, coded > 0 ? views : offsets, text, sizeOf(texts), coded > 0);
    }

    private static int textBytes(Piece piece) {
        return (int) (KryoColumn.unpackedBytes(piece.packed()) - ArrowFields.valueBytes(Primitive.BINARY, piece.rows));
    }

    private static int sizeOf(List<ByteBuffer> texts) {
        return texts.stream().mapToInt(ByteBuffer::remaining).sum();
    }

    /** Where each value begins if the dictionaries lie end to end, and then where the last one ends. */
    private static int[] startsOf(List<CodedText> dictionaries, int first) {
        int[] starts =
                new int[1 + dictionaries.stream().mapToInt(CodedText::values).sum()];
        starts[0] = first;
        int entry = 0;
        for (CodedText dictionary : dictionaries) {
            for (int code = 0; code < dictionary.values(); code++, entry++) {
                starts[entry + 1] = starts[entry] + dictionary.size(code);
            }
        }
        return starts;
    }

    private long allocate(long size) {
        long offset = bytes;
        bytes += Sizes.roundUp(size, Upload.ALIGNMENT);
        return offset;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public long uploadedBytes() {
        return upload.bytes() + unpacker.bytes() + unpacker.textBytes();
    }

    @Override
    public List<Long> workspace() {
        return List.of(unpacker.bytes());
    }

    @Override
    public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
        GpuBuffer used = target.slice(0, bytes);
        upload.write(execution, used);
        unpacker.write(
                execution.device(), execution.commands(), execution.workspace().get(0), used);
        return new DeviceBatch(used, rows, layouts);
    }
}
