package dev.sparkwebgpu.bridge;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.Residents;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A batch whose columns stay on the device after it, so that the next batch with the same keys sends nothing. */
public final class ResidentBatch implements InputBatch {
    /** {@code values} gives a batch of just that column, and is called only if the device lacks it. */
    public record Column(Object key, Supplier<HostBatch> values) {}

    /** A column by itself, with offsets from its own start. */
    private record Block(long bytes, List<ColumnLayout> layouts) {}

    private final Residents residents;
    private final int rows;
    private final List<Column> columns;
    private final List<HostBatch> unpacked = new ArrayList<>();

    public ResidentBatch(Residents residents, int rows, List<Column> columns) {
        this.residents = residents;
        this.rows = rows;
        this.columns = columns;
    }

    @Override
    public int rows() {
        return rows;
    }

    @Override
    public Load load() {
        close();
        return new Assembly();
    }

    private Upload upload(Column column) {
        HostBatch values = column.values().get();
        unpacked.add(values);
        return new Upload(values);
    }

    /** Puts the columns side by side in a batch's buffer, and copies those that had to be sent to buffers of their own. */
    private final class Assembly implements Load {
        private final Map<Column, Block> blocks = new LinkedHashMap<>();
        private final Map<Column, Upload> missing = new LinkedHashMap<>();
        private long uploadedBytes;

        Assembly() {
            for (Column column : columns) {
                blocks.computeIfAbsent(column, this::describe);
            }
        }

        private Block describe(Column column) {
            return residents.describe(column.key()).map(Block.class::cast).orElseGet(() -> {
                Upload upload = upload(column);
                missing.put(column, upload);
                return new Block(upload.bytes(), upload.columns());
            });
        }

        @Override
        public long bytes() {
            return DeviceBatch.HEADER_BYTES
                    + blocks.values().stream().mapToLong(Block::bytes).sum();
        }

        @Override
        public long uploadedBytes() {
            return uploadedBytes;
        }

        @Override
        public List<Long> workspace() {
            return missing.values().stream().map(Upload::bytes).toList();
        }

        @Override
        public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
            Map<Object, GpuBuffer> places = new HashMap<>();
            Map<Column, Long> offsets = new HashMap<>();
            long end = DeviceBatch.HEADER_BYTES;
            for (Map.Entry<Column, Block> entry : blocks.entrySet()) {
                places.put(
                        entry.getKey().key(), target.slice(end, entry.getValue().bytes()));
                offsets.put(entry.getKey(), end);
                end += entry.getValue().bytes();
            }
            execution.commands().clear(target.slice(0, DeviceBatch.HEADER_BYTES));
            Set<Object> found = residents.copyTo(execution.commands(), places);
            for (Column column : blocks.keySet()) {
                if (!found.contains(column.key())) {
                    // It may have left the device since it was described.
                    Upload upload = missing.containsKey(column) ? requireNonNull(missing.get(column)) : upload(column);
                    upload.write(execution, requireNonNull(places.get(column.key())));
                    uploadedBytes += upload.bytes();
                }
            }
            keepMissing(execution, places);
            List<ColumnLayout> layouts = columns.stream()
                    .flatMap(column -> requireNonNull(blocks.get(column)).layouts().stream()
                            .map(layout -> layout.movedBy(requireNonNull(offsets.get(column)))))
                    .toList();
            return new DeviceBatch(target.slice(0, end), rows, layouts);
        }

        private void keepMissing(DeviceProgram.Execution execution, Map<Object, GpuBuffer> places) {
            List<Column> kept = List.copyOf(missing.keySet());
            for (int index = 0; index < kept.size(); index++) {
                execution
                        .commands()
                        .copy(
                                requireNonNull(places.get(kept.get(index).key())),
                                execution.workspace().get(index));
            }
            execution.commands().submit();
            for (int index = 0; index < kept.size(); index++) {
                Column column = kept.get(index);
                residents.keep(
                        column.key(),
                        requireNonNull(blocks.get(column)),
                        execution.workspace().get(index));
            }
        }
    }

    @Override
    public void close() {
        unpacked.forEach(HostBatch::close);
        unpacked.clear();
    }
}
