package dev.sparkwebgpu.functions.matrix;

import com.esotericsoftware.kryo.Kryo;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.KryoSerializer;

/**
 * A Kryo that knows only keys and bytes. A map task starts one for each partition that it writes, and Spark's own
 * searches the class path every time.
 */
final class BlockSerializer extends KryoSerializer {
    private static final long serialVersionUID = 1L;

    BlockSerializer(SparkConf conf) {
        super(conf);
    }

    @Override
    public Kryo newKryo() {
        Kryo kryo = new Kryo();
        kryo.setReferences(false);
        kryo.register(byte[].class);
        return kryo;
    }
}
