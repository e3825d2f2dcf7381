package dev.sparkwebgpu.runtime.shuffle;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.storage.BlockManagerId;

/** Makes Spark's report of a map task's output, whose factory also takes a checksum of the rows from 4.1 on. */
final class MapStatuses {
    private MapStatuses() {}

    static MapStatus of(BlockManagerId location, long[] lengths, long mapId, long checksum) {
        Method factory = Arrays.stream(MapStatus$.class.getMethods())
                .filter(method -> method.getName().equals("apply"))
                .findFirst()
                .orElseThrow();
        try {
            return (MapStatus) factory.invoke(
                    MapStatus$.MODULE$,
                    Arrays.copyOf(new Object[] {location, lengths, mapId, checksum}, factory.getParameterCount()));
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("This Spark's MapStatus is not known", failure);
        }
    }

    static MapStatus withChecksum(MapStatus status, int partitions, long checksum) {
        return of(
                status.location(),
                IntStream.range(0, partitions)
                        .mapToLong(status::getSizeForBlock)
                        .toArray(),
                status.mapId(),
                checksum);
    }
}
