package dev.sparkwebgpu.tensor;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tensor as a function of coordinates, which shares no index arithmetic with the code under test. */
record TestTensor(List<Integer> shape, Function<List<Integer>, Object> element) {
    /** Seeded ints, of which some are null. */
    static TestTensor random(List<Integer> shape, Random random) {
        long seed = random.nextLong();
        return new TestTensor(shape, at -> {
            long mixed = at.stream().mapToLong(index -> index).reduce(seed, (hash, index) -> hash * 1009 + index);
            int value = new SplittableRandom(mixed).nextInt(1000);
            return value < 100 ? null : value;
        });
    }

    TestTensor map(UnaryOperator<Object> function) {
        return new TestTensor(shape, element.andThen(value -> value == null ? null : function.apply(value)));
    }

    TestTensor transposed(List<Integer> permutation) {
        return new TestTensor(
                permutation.stream().map(shape::get).toList(),
                at -> element.apply(IntStream.range(0, at.size())
                        .mapToObj(axis -> at.get(permutation.indexOf(axis)))
                        .toList()));
    }

    /** This tensor as nested arrays show it: the axes inside an empty one are empty too. */
    TestTensor asNestedShowsIt() {
        return new TestTensor(
                IntStream.range(0, shape.size())
                        .mapToObj(axis -> shape.subList(0, axis).contains(0) ? 0 : shape.get(axis))
                        .toList(),
                element);
    }

    Object nested() {
        return nested(List.of());
    }

    private Object nested(List<Integer> at) {
        return at.size() == shape.size()
                ? element.apply(at)
                : IntStream.range(0, shape.get(at.size()))
                        .mapToObj(index -> nested(
                                Stream.concat(at.stream(), Stream.of(index)).toList()))
                        .toList();
    }

    List<Object> flat() {
        return leaves(nested()).toList();
    }

    private static Stream<Object> leaves(Object value) {
        return value instanceof List<?> list ? list.stream().flatMap(TestTensor::leaves) : Stream.of(value);
    }

    static String type(String element, int rank) {
        return "array<".repeat(rank) + element + ">".repeat(rank);
    }

    static String literal(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(", ", "array(", ")"));
    }
}
