package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One scalar within a column, which a file stores by itself as a sequence of <i>entries</i>. An entry's repetition is the
 * number of the lists around the scalar that it continues. Its level counts from the top how much is there: one for each
 * struct and for the scalar that is not null, and for each list, one if it is not null and another if it is not empty.
 *
 * @param digits the most that a value may have, or 0 if it is not a decimal
 * @param path the lists and structs around the scalar, from the top
 * @param numbers the flat number of each of those within the column, and then the scalar's own
 * @param shared how many of those a later leaf lies in too. As in Spark's reader, the last leaf gives them their shape
 */
public record Leaf(ScalarType type, int digits, List<ColumnType> path, List<Integer> numbers, int shared) {
    // A run's tag has a bit for each level.
    private static final int MOST_LEVELS = 24;

    /** The leaves of a column. {@code digits} counts only for a decimal that is sent as a long. */
    public static List<Leaf> of(ColumnType column, int digits) {
        List<Leaf> leaves = new ArrayList<>();
        collect(column, digits, List.of(), List.of(0), 0, leaves);
        return leaves;
    }

    private static void collect(
            ColumnType type, int digits, List<ColumnType> path, List<Integer> numbers, int shared, List<Leaf> leaves) {
        if (type instanceof ScalarType scalar) {
            leaves.add(new Leaf(
                    scalar,
                    scalar instanceof FixedPoint decimal ? decimal.precision() : digits,
                    path,
                    numbers,
                    shared));
        }
        List<ColumnType> deeper = Stream.concat(path.stream(), Stream.of(type)).toList();
        List<ColumnType> children = type.children();
        int number = numbers.get(path.size()) + 1;
        for (int child = 0; child < children.size(); child++) {
            collect(
                    children.get(child),
                    digits,
                    deeper,
                    Stream.concat(numbers.stream(), Stream.of(number)).toList(),
                    child + 1 == children.size() ? shared : deeper.size(),
                    leaves);
            number += children.get(child).flatCount();
        }
    }

    /** Whether a batch can have a column of this type. */
    public static boolean allows(ColumnType column) {
        return of(column, 0).stream().allMatch(leaf -> leaf.valueLevel() < MOST_LEVELS);
    }

    /** The tag of runs in which 0, 1 and so on mean these ascending levels. A file has none for what cannot be null. */
    public static int tagOf(List<Integer> levels) {
        return levels.stream().mapToInt(level -> 1 << level).sum();
    }

    /** The level of a value that is not null. */
    public int valueLevel() {
        return levelAt(path.size());
    }

    /** The least level at which a part of the path, or else the scalar, is not null. */
    int levelAt(int part) {
        return 1 + part + listsAbove(part);
    }

    /** How many lists the scalar lies in. */
    public int lists() {
        return listsAbove(path.size());
    }

    int listsAbove(int part) {
        int lists = 0;
        for (int above = 0; above < part; above++) {
            lists += path.get(above) instanceof ListOf ? 1 : 0;
        }
        return lists;
    }

    /** The least level of an entry that stands for an element of the list at some depth. Depth 0 is the rows. */
    int elementLevel(int depth) {
        int part = 0;
        while (listsAbove(part) < depth) {
            part++;
        }
        return depth == 0 ? 0 : levelAt(part) - 1;
    }

    /** The bits of a decoded value. Text is a view: the addresses of its start and its end. */
    int valueBits() {
        return type.register() == Register.TEXT ? Long.SIZE : type.bits();
    }
}
