package dev.sparkwebgpu.benchmark;

import java.util.SplittableRandom;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Tables of seeded 224x224x3 float images, flat in HWC order, whose values are those of 8-bit pixels. */
final class ImageData {
    static final int SIDE = 224;
    static final int CHANNELS = 3;
    static final int PIXELS = SIDE * SIDE;

    private static final int IMAGES_PER_SCALE = 2000;
    private static final int IMAGES_PER_FILE = 50;

    private ImageData() {}

    /** The columns {@code id} and {@code image}. */
    static Dataset<Row> images(DataFolder data, double scale) {
        long rows = (long) Math.ceil(scale * IMAGES_PER_SCALE);
        return data.table("images/" + rows, () -> ids(data, rows).withColumn("image", image(functions.col("id"))));
    }

    /** As many images in half as many rows: {@code id}, {@code a}, {@code b}, and a {@code mask} of the pixels. */
    static Dataset<Row> maskedPairs(DataFolder data, double scale) {
        long rows = (long) Math.ceil(scale * IMAGES_PER_SCALE / 2);
        Column id = functions.col("id");
        return data.table(
                "masked-images/" + rows,
                () -> ids(data, rows)
                        .select(id, image(id).as("a"), image(id.plus(rows)).as("b"), mask(id).as("mask")));
    }

    private static Dataset<Row> ids(DataFolder data, long rows) {
        return data.spark()
                .range(0, rows, 1, (int) Math.ceil((double) rows / IMAGES_PER_FILE))
                .toDF();
    }

    private static Column image(Column seed) {
        UDF1<Long, float[]> generator = number -> {
            SplittableRandom random = new SplittableRandom(number);
            float[] values = new float[PIXELS * CHANNELS];
            for (int index = 0; index < values.length; index++) {
                values[index] = random.nextInt(256) / 255f;
            }
            return values;
        };
        return functions
                .udf(generator, DataTypes.createArrayType(DataTypes.FloatType))
                .apply(seed);
    }

    private static Column mask(Column seed) {
        UDF1<Long, boolean[]> generator = number -> {
            SplittableRandom random = new SplittableRandom(~number);
            boolean[] values = new boolean[PIXELS];
            for (int index = 0; index < values.length; index++) {
                values[index] = random.nextBoolean();
            }
            return values;
        };
        return functions
                .udf(generator, DataTypes.createArrayType(DataTypes.BooleanType))
                .apply(seed);
    }
}
