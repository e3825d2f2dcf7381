package dev.sparkwebgpu.tensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.DeviceProfile;
import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TensorTransposeTest {
    private static final String TO_CHW = "tensor_transpose(image, array(19, 23, 3), array(2, 0, 1))";
    private static final List<Integer> HWC = List.of(19, 23, 3);

    /** All up to rank 4, and a few above. */
    private static List<List<Integer>> permutations(int rank, Random random) {
        Set<List<Integer>> found = new LinkedHashSet<>();
        int wanted = rank > 4 ? 3 : IntStream.rangeClosed(1, rank).reduce(1, Math::multiplyExact);
        while (found.size() < wanted) {
            List<Integer> axes =
                    new ArrayList<>(IntStream.range(0, rank).boxed().toList());
            Collections.shuffle(axes, random);
            found.add(axes);
        }
        return List.copyOf(found);
    }

    /** Null stands for a null row. */
    private static void checkPermutations(
            Session session, int rank, List<TestTensor> tensors, List<List<Integer>> permutations) {
        Tensors.view(
                session,
                "flat array<int>, shape array<int>, nested " + TestTensor.type("int", rank),
                tensors.stream()
                        .map(tensor -> tensor == null
                                ? RowFactory.create(null, null, null)
                                : RowFactory.create(tensor.flat(), tensor.shape(), tensor.nested()))
                        .toList());
        String columns = permutations.stream()
                .map(permutation -> "tensor_transpose(flat, shape, %1$s), tensor_transpose(nested, %1$s)"
                        .formatted(TestTensor.literal(permutation)))
                .collect(Collectors.joining(", "));
        Tensors.assertGives(
                session,
                "SELECT " + columns + " FROM t",
                tensors.stream()
                        .map(tensor -> permutations.stream()
                                .flatMap(permutation -> tensor == null
                                        ? Stream.of(null, null)
                                        : Stream.of(
                                                tensor.transposed(permutation).flat(),
                                                tensor.asNestedShowsIt()
                                                        .transposed(permutation)
                                                        .nested()))
                                .toList())
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void followsEachPermutationWithOneShapeAndWithMany(int rank) {
        Random random = new Random(rank);
        List<List<Integer>> permutations = permutations(rank, random);
        List<Integer> shape = Tensors.randomShape(rank, 600, random);
        List<TestTensor> alike =
                Arrays.asList(TestTensor.random(shape, random), null, TestTensor.random(shape, random));
        List<TestTensor> unlike = new ArrayList<>(alike);
        for (int axis = 0; axis < rank; axis++) {
            List<Integer> empty = Tensors.randomShape(rank, 20, random);
            unlike.add(TestTensor.random(List.copyOf(empty), random));
            empty.set(axis, 0);
            unlike.add(TestTensor.random(empty, random));
        }
        try (Session session = new Session()) {
            assertNotEquals(
                    Set.of(),
                    Tensors.transposersIn(session, () -> checkPermutations(session, rank, alike, permutations)));
            assertEquals(
                    Set.of(),
                    Tensors.transposersIn(session, () -> checkPermutations(session, rank, unlike, permutations)));
        }
    }

    private static void createImages(Session session, int rows) {
        Random random = new Random(rows);
        Tensors.view(
                session,
                "id int, image array<int>, nested array<array<array<int>>>",
                IntStream.range(0, rows)
                        .mapToObj(id -> {
                            TestTensor image = TestTensor.random(HWC, random);
                            return id % 5 == 1
                                    ? RowFactory.create(id, null, null)
                                    : RowFactory.create(id, image.flat(), image.nested());
                        })
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void tilesTheImagesThatAFilterKeeps(DeviceProfile profile) {
        try (Session session = new Session(profile)) {
            createImages(session, 20);
            session.run("CREATE TABLE images USING parquet AS SELECT * FROM t");
            for (String call : List.of(TO_CHW, "tensor_transpose(nested, array(2, 0, 1))")) {
                assertEquals(
                        Set.of("transpose_tiled_32", "transpose_tiled_1"),
                        Tensors.transposersIn(
                                session,
                                () -> session.compare("SELECT id, " + call + " FROM images WHERE id % 3 > 0")
                                        .assertAllOnGpu()));
            }
        }
    }

    @Test
    void gathersDirectlyWhenTheLastAxisStays() {
        try (Session session = new Session()) {
            createImages(session, 3);
            assertEquals(
                    Set.of("transpose_direct_32", "transpose_direct_1"),
                    Tensors.transposersIn(
                            session,
                            () -> session.compare(
                                            "SELECT tensor_transpose(image, array(19, 23, 3), array(1, 0, 2)) FROM t")
                                    .assertAllOnGpu()));
        }
    }

    @Test
    void splitsAnOutputThatOutgrowsTheBudget() {
        try (Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "256k")) {
            createImages(session, 12);
            String sql = "SELECT copy, " + TO_CHW + " FROM t LATERAL VIEW explode(array(1, 2, 3, 4, 5)) AS copy";
            assertTrue(Tensors.transposersIn(
                            session,
                            () -> assertTrue(
                                    session.compare(sql).assertAllOnGpu().gpuBatches() > 1))
                    .contains("transpose_tiled_32"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            1; x % 3 = 0
            8; tinyint(x % 256 - 128)
            16; smallint(x * -31)
            32; element_at(array(float(x / 7), float('NaN'), float('-0.0'), float(1e-42)), x % 4 + 1)
            32; date_from_unix_date(x)
            32; make_ym_interval(0, x)
            64; x * -9007199254740993L
            64; element_at(array(x / 7, double('NaN'), -0.0D, 3e-320), x % 4 + 1)
            64; timestamp_micros(x * 1000000007L)
            64; cast(timestamp_micros(x) AS timestamp_ntz)
            64; make_dt_interval(x)
            128; cast(x / -7 AS decimal(9, 3))
            128; cast(x * -1e25BD AS decimal(38, 4))
            """)
    void movesEachElementTypeBitForBit(int bits, String element) {
        try (Session session = new Session()) {
            createImages(session, 3);
            session.run(
                    "CREATE TABLE images USING parquet AS SELECT transform(image, x -> " + element + ") image FROM t");
            String lambdas = "transform(image, (x, i) -> image[i % 437 * 3 + int(i div 437)])";
            List<String> expected = session.withoutPlugin(() -> session.query("SELECT " + lambdas + " FROM images"))
                    .rows();
            assertEquals(3, expected.size());
            Set<String> kernels = Tensors.transposersIn(
                    session,
                    () -> assertEquals(
                            expected,
                            session.compare("SELECT " + TO_CHW + " FROM images")
                                    .assertAllOnGpu()
                                    .rows()));
            assertTrue(kernels.contains("transpose_tiled_" + bits), kernels::toString);
            // Spark groups arrays by their bytes, which must not depend on who made them.
            String groups = "SELECT DISTINCT * FROM (SELECT " + TO_CHW + " FROM images UNION ALL SELECT " + lambdas
                    + " FROM images)";
            assertEquals(3, session.compare(groups).rows().size());
        }
    }

    @Test
    void returnsTheInputWhenTransposedBack() {
        try (Session session = new Session()) {
            createImages(session, 4);
            assertEquals(
                    session.query("SELECT image, nested FROM t").rows(),
                    session.compare(
                                    "SELECT tensor_transpose(" + TO_CHW + ", array(3, 19, 23), array(1, 2, 0)),"
                                            + " tensor_transpose(tensor_transpose(nested, array(2, 0, 1)), array(1, 2, 0)) FROM t")
                            .assertAllOnGpu()
                            .rows());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t WHERE FLAT[500] > 500",
                "SELECT size(NESTED), NESTED[1], NESTED[2][3] FROM t",
                "SELECT id, posexplode_outer(NESTED) FROM t",
                "SELECT if(id > 1, FLAT, image), named_struct('f', FLAT), array(NESTED, nested) FROM t",
                "SELECT stack(2, NESTED, tensor_transpose(nested, array(1, 0, 2))) FROM t",
                "SELECT tensor_transpose(plane, array(1, 0)) FROM t LATERAL VIEW explode(nested) AS plane",
                "SELECT tensor_transpose(array(array(id, 1, 2), array(3, id * 2, null)), array(1, 0)) FROM t",
                "SELECT tensor_transpose(image, if(id = 2, null, array(437L, 3L)), array(1Y, 0Y)) FROM t"
            })
    void fusesWithOtherExpressions(String query) {
        try (Session session = new Session()) {
            createImages(session, 6);
            session.compare(query.replace("FLAT", TO_CHW).replace("NESTED", "tensor_transpose(nested, array(2, 0, 1))"))
                    .assertAllOnGpu();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
    void takesAPermutationFromAColumnOnTheCpu(String mode) {
        try (Session session = new Session()) {
            session.set("spark.sql.codegen.factoryMode", mode)
                    .set("spark.sql.codegen.wholeStage", mode.equals("CODEGEN_ONLY"));
            Tensors.view(
                    session,
                    "perm array<bigint>",
                    List.of(
                            RowFactory.create(List.of(1L, 0L)),
                            RowFactory.create(List.of(0L, 1L)),
                            RowFactory.create((Object) null)));
            Result result =
                    session.compare("SELECT tensor_transpose(array(1, 2, 3, 4, 5, 6), array(2, 3), perm) FROM t");
            assertEquals(List.of("([1, 4, 2, 5, 3, 6])", "([1, 2, 3, 4, 5, 6])", "(null)"), result.rows());
            result.assertOnGpuBut(3);
        }
    }
}
