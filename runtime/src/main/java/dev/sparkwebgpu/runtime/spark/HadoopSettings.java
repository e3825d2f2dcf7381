package dev.sparkwebgpu.runtime.spark;

import com.google.common.collect.MapMaker;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop's configuration, on its way to tasks. It has over a thousand entries, and Hadoop's own serialization gzips each of them by
 * itself, which takes tens of milliseconds.
 */
public final class HadoopSettings implements Serializable {
    private static final long serialVersionUID = 1L;
    // The values are weak, so that a configuration does not outlive the scans that use it.
    private static final Map<ByteBuffer, Configuration> IN_USE =
            new MapMaker().weakValues().makeMap();

    private final byte[] entries;

    public HadoopSettings(Iterable<Map.Entry<String, String>> entries) {
        HashMap<String, String> copy = new HashMap<>();
        entries.forEach(entry -> copy.put(entry.getKey(), entry.getValue()));
        this.entries = SerializationUtils.serialize(copy);
    }

    /** A configuration that the tasks of an executor share, so the caller must not change it. */
    public Configuration shared() {
        return IN_USE.computeIfAbsent(ByteBuffer.wrap(entries), key -> copy());
    }

    public Configuration copy() {
        Configuration configuration = new Configuration(false);
        SerializationUtils.<HashMap<String, String>>deserialize(entries).forEach(configuration::set);
        return configuration;
    }
}
