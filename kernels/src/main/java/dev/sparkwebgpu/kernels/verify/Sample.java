package dev.sparkwebgpu.kernels.verify;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the seeded input that all checks share. The constants are its columns.
 *
 * @param key repeats often, and is null in some rows
 */
record Sample(int id, @Nullable Integer key, int small, long large, double real, String text) {
    static final Expr ID = column(Primitive.INT, 0);
    static final Expr KEY = column(Primitive.INT, 1);
    static final Expr SMALL = column(Primitive.INT, 2);
    static final Expr LARGE = column(Primitive.LONG, 3);
    static final Expr REAL = column(Primitive.DOUBLE, 4);
    static final Expr TEXT = column(Primitive.STRING, 5);
    static final List<ColumnType> TYPES = Stream.of(ID, KEY, SMALL, LARGE, REAL, TEXT)
            .<ColumnType>map(Expr::type)
            .toList();

    private static final List<String> WORDS =
            List.of("a", "ab", "Spark", " ", "42", "7", "-", "é", "ß", "日本", "😀", "/", "x@y");

    static List<Sample> of(SplittableRandom random, int rows) {
        int keys = 1 + random.nextInt(1 << random.nextInt(14));
        return IntStream.range(0, rows)
                .mapToObj(id -> new Sample(
                        id,
                        random.nextInt(10) == 0 ? null : random.nextInt(keys),
                        random.nextInt() >> random.nextInt(Integer.SIZE),
                        random.nextLong() >> random.nextInt(Long.SIZE),
                        Math.scalb(random.nextGaussian(), random.nextInt(-20, 7)),
                        random.ints(random.nextInt(12), 0, WORDS.size())
                                .mapToObj(WORDS::get)
                                .collect(Collectors.joining())))
                .toList();
    }

    static List<JavaColumn> columns(List<Sample> rows) {
        List<Function<Sample, @Nullable Object>> fields =
                List.of(Sample::id, Sample::key, Sample::small, Sample::large, Sample::real, Sample::text);
        return IntStream.range(0, fields.size())
                .mapToObj(field -> new JavaColumn(
                        (ScalarType) TYPES.get(field),
                        rows.stream().map(fields.get(field)).toList()))
                .toList();
    }

    private static Expr column(ScalarType type, int number) {
        return (Expr) Input.column(type, number);
    }
}
