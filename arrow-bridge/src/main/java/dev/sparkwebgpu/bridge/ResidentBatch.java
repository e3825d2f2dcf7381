package dev.sparkwebgpu.bridge;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A batch whose columns stay cached on the device, so that a later batch with the same keys uploads nothing. */
public final class ResidentBatch implements Batch {
    /** {@code values} returns a batch of just this column, and is called only if the column is not cached. */
    public record Column(Object key, Supplier<Batch> values) {}

    /** Describes one cached column. The layouts' offsets are relative to the column's own buffer. */
    private record CachedColumn(long bytes, List<ColumnLayout> layouts) {}

    private final DeviceBufferCache cache;
    private final int rows;
    private final List<Column> columns;
    private final List<Batch> fetched = new ArrayList<>();
    private boolean bypassesCache;

    public ResidentBatch(DeviceBufferCache cache, int rows, List<Column> columns) {
        this.cache = cache;
        this.rows = rows;
        this.columns = columns;
    }

    /**
     * Caches a batch of one column on the device, if there is room. The commands that fill the buffer must have been
     * submitted.
     */
    static void keep(DeviceBufferCache cache, Object key, List<ColumnLayout> layouts, GpuBuffer buffer) {
        cache.keep(key, new CachedColumn(buffer.size(), layouts), buffer);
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

    /**
     * Copies the columns side by side into the batch's buffer. A column that is not cached is first uploaded to a
     * buffer of its own, which is then cached.
     */
    private final class Assembly implements Load {
        private final Map<Object, Long> offsets = new HashMap<>();
        private final Map<Object, CachedColumn> present = new HashMap<>();
        private final Map<Object, Load> missing = new LinkedHashMap<>();
        private long bytes = DeviceBatch.HEADER_BYTES;

        Assembly() {
            for (Column column : columns) {
                if (offsets.putIfAbsent(column.key(), bytes) == null) {
                    bytes += Sizes.roundUp(find(column), Upload.ALIGNMENT);
                }
            }
        }

        /** Looks a column up in the cache, or else prepares its upload. Returns the column's size. */
        private long find(Column column) {
            if (!bypassesCache && cache.describe(column.key()).orElse(null) instanceof CachedColumn cached) {
                present.put(column.key(), cached);
                return cached.bytes();
            }
            Batch values = column.values().get();
            fetched.add(values);
            Load load = values.load();
            missing.put(column.key(), load);
            return load.bytes();
        }

        @Override
        public long bytes() {
            return bytes;
        }

        @Override
        public long uploadedBytes() {
            return missing.values().stream().mapToLong(Load::uploadedBytes).sum();
        }

        /** For each missing column: the buffer to be cached, followed by the workspace of that column's load. */
        @Override
        public List<Long> workspace() {
            return missing.values().stream()
                    .flatMap(load -> Stream.concat(Stream.of(load.bytes()), load.workspace().stream()))
                    .toList();
        }

        @Override
        public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
            Commands commands = execution.commands();
            commands.clear(target.slice(0, DeviceBatch.HEADER_BYTES));
            Map<Object, GpuBuffer> places = new HashMap<>();
            present.forEach((key, cached) -> places.put(key, target.slice(offset(key), cached.bytes())));
            if (cache.copyTo(commands, places).size() < places.size()) {
                bypassesCache = true;
                throw new StaleLoadException();
            }
            Map<Object, List<ColumnLayout>> layouts = new HashMap<>();
            present.forEach((key, cached) -> layouts.put(key, cached.layouts()));
            Map<Object, GpuBuffer> sent = new LinkedHashMap<>();
            Iterator<GpuBuffer> buffers = execution.workspace().iterator();
            missing.forEach((key, load) -> {
                GpuBuffer own = buffers.next();
                List<GpuBuffer> workspace = Stream.generate(buffers::next)
                        .limit(load.workspace().size())
                        .toList();
                layouts.put(key, load.write(execution.with(workspace), own).columns());
                commands.copy(own, target.slice(offset(key), own.size()));
                sent.put(key, own);
            });
            commands.submit();
            sent.forEach((key, own) -> keep(cache, key, requireNonNull(layouts.get(key)), own));
            return new DeviceBatch(
                    target.slice(0, bytes),
                    rows,
                    columns.stream()
                            .flatMap(column -> requireNonNull(layouts.get(column.key())).stream()
                                    .map(layout -> layout.movedBy(offset(column.key()))))
                            .toList());
        }

        private long offset(Object key) {
            return requireNonNull(offsets.get(key));
        }
    }

    @Override
    public void close() {
        fetched.forEach(Batch::close);
        fetched.clear();
    }
}
