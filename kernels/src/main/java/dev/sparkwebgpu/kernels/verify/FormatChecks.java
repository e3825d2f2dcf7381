package dev.sparkwebgpu.kernels.verify;

import static dev.sparkwebgpu.kernels.column.Primitive.INT;
import static dev.sparkwebgpu.kernels.column.Primitive.LONG;
import static dev.sparkwebgpu.kernels.column.Primitive.STRING;
import static dev.sparkwebgpu.kernels.verify.Trial.expect;
import static dev.sparkwebgpu.kernels.verify.Trial.row;

import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.decode.Decoder;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.kernels.op.decode.Runs;
import dev.sparkwebgpu.kernels.op.decode.Unpacker;
import dev.sparkwebgpu.kernels.op.encode.Dictionary;
import dev.sparkwebgpu.kernels.op.encode.EncodedPage;
import dev.sparkwebgpu.kernels.op.encode.PageEncoder;
import dev.sparkwebgpu.kernels.op.encode.PageLimits;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf;
import dev.sparkwebgpu.kernels.op.pack.Packer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Checks of the kernels that encode and decode. The device reads back what it has written, and must find the input. */
final class FormatChecks {
    private static final int MOST_BYTES = 1 << 20;

    private FormatChecks() {}

    static void shuffleBlocks(Trial trial) {
        int rows = trial.rows().size();
        JavaColumn parts = new JavaColumn(INT, Collections.nCopies(rows, 0));
        JavaColumn numbers = new JavaColumn(
                INT,
                trial.rows().stream()
                        .map(in -> in.small() >> (in.id() / Packer.GROUP_ROWS))
                        .toList());
        trial.with(List.of(numbers, parts), List.of(trial.bufferBytes()), (execution, input) -> {
            Commands commands = execution.commands();
            GpuBuffer scratch = execution.workspace().get(0);
            long values = input.columns().get(0).values();
            ByteBuffer packed = Trial.download(
                    commands,
                    new Packer(List.of(new Packer.Column(values, 1, false)), rows, 1)
                            .pack(
                                    trial.device(),
                                    commands,
                                    input.buffer(),
                                    input.columns().get(1).values(),
                                    scratch)
                            .buffer());
            Unpacker unpacker = new Unpacker();
            long address = unpacker.place(packed);
            Unpacker.Lane lane = unpacker.addLane(values, Integer.BYTES);
            for (int done = 0, at = 0; done < rows; done += Packer.GROUP_ROWS) {
                int count = Math.min(Packer.GROUP_ROWS, rows - done);
                int bits = packed.getInt(at);
                lane.addGroup(
                        count,
                        address + at + Packer.HEADER_WORDS * Integer.BYTES,
                        bits,
                        packed.getLong(at + Integer.BYTES));
                at += (Packer.HEADER_WORDS + (count * bits + Integer.SIZE - 1) / Integer.SIZE) * Integer.BYTES;
            }
            commands.clear(input.buffer().slice(values, (long) rows * Integer.BYTES));
            unpacker.write(trial.device(), commands, scratch, input.buffer());
            expect(numbers.values().stream().map(value -> row(value)), Trial.read(commands, input, List.of(INT)));
        });
    }

    static void snappyPages(Trial trial) {
        JavaColumn texts =
                new JavaColumn(STRING, trial.rows().stream().map(Sample::text).toList());
        PageEncoder.Chunk chunk = encode(trial, texts, false);
        decode(
                trial,
                texts,
                batch -> chunk.pages()
                        .forEach(page -> batch.column(0)
                                .values()
                                .addCounting(
                                        page.rows(),
                                        0,
                                        batch.addSnappyTable(
                                                Format.TEXT,
                                                afterSize(page.body()),
                                                page.size(),
                                                page.size(),
                                                page.rows(),
                                                0))));
    }

    private static ByteBuffer afterSize(ByteBuffer snappy) {
        ByteBuffer elements = snappy.duplicate();
        varint(elements);
        return elements.slice();
    }

    static void dictionaryPages(Trial trial) {
        JavaColumn keys = new JavaColumn(
                LONG,
                trial.rows().stream()
                        .map(in -> in.id() / 100 % 2 == 0 ? 7L : in.small() % 9L)
                        .toList());
        PageEncoder.Chunk chunk = encode(trial, keys, true);
        decode(trial, keys, batch -> {
            int table = batch.addTable(
                    Format.SIGNED,
                    chunk.dictionary().plain(),
                    chunk.dictionary().entries(),
                    Long.BYTES);
            for (EncodedPage page : chunk.pages()) {
                if (page.hasIndexes()) {
                    addIndexes(page, batch, table);
                } else {
                    batch.column(0)
                            .values()
                            .addCounting(
                                    page.rows(),
                                    0,
                                    batch.addTable(Format.SIGNED, page.body(), page.rows(), Long.BYTES));
                }
            }
        });
    }

    /** The page is a width, and then Parquet's repeated and bit-packed runs. */
    private static void addIndexes(EncodedPage page, EncodedBatch batch, int table) {
        ByteBuffer body = page.body().duplicate();
        Runs runs = batch.column(0).values();
        long address = batch.place(page.body());
        int width = body.get();
        for (int left = page.rows(), count; left > 0; left -= count) {
            int header = varint(body);
            boolean isPacked = (header & 1) != 0;
            count = Math.max(1, Math.min(left, (header >> 1) * (isPacked ? Byte.SIZE : 1)));
            if (isPacked && width > 0) {
                runs.addPacked(count, (address + body.position()) * Byte.SIZE, width, table);
                body.position(body.position() + (header >> 1) * width);
            } else {
                runs.addRepeated(count, width == 0 ? 0 : body.get(), table);
            }
        }
    }

    private static int varint(ByteBuffer bytes) {
        int first = bytes.get();
        return first >= 0 ? first : (first & 0x7F) | varint(bytes) << 7;
    }

    /** Encodes a column that has no nulls, either with a dictionary or with Snappy. */
    private static PageEncoder.Chunk encode(Trial trial, JavaColumn column, boolean hasDictionary) {
        boolean isText = column.type() == STRING;
        StoredLeaf leaf = new StoredLeaf(
                List.of(new StoredLeaf.Node(0, false, false)),
                column.type(),
                isText ? StoredLeaf.Form.SIZED : StoredLeaf.Form.INTEGER,
                isText ? 0 : Long.BYTES,
                Long.MIN_VALUE);
        List<PageEncoder.Chunk> chunks = new ArrayList<>();
        trial.run(
                new PageEncoder(
                        List.of(leaf),
                        List.of(Dictionary.empty(hasDictionary)),
                        new PageLimits(5000, MOST_BYTES, MOST_BYTES),
                        !hasDictionary,
                        trial.rows().size(),
                        chunks::addAll),
                List.of(column));
        return chunks.get(0);
    }

    private static void decode(Trial trial, JavaColumn expected, Consumer<EncodedBatch> filler) {
        int rows = trial.rows().size();
        EncodedBatch batch = new EncodedBatch(Leaf.of(expected.type(), 0), DeviceProgram.largestBuffer(trial.device()));
        batch.addRows(rows, () -> {
            batch.column(0).countLevel(1, rows);
            batch.column(0).countRepetition(0, rows);
            filler.accept(batch);
        });
        try (Decoder decoder = batch.seal()) {
            List<Long> buffers = Stream.concat(decoder.workspace().stream(), Stream.of(decoder.deviceBytes()))
                    .toList();
            trial.with(
                    List.of(expected),
                    buffers,
                    (execution, unused) -> expect(
                            expected.values().stream().map(value -> row(value)),
                            Trial.read(
                                    execution.commands(),
                                    decoder.decode(
                                            execution, execution.workspace().get(buffers.size() - 1)),
                                    List.of(expected.type()))));
        }
    }
}
