package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Tables;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.util.List;
import java.util.stream.Stream;

/** The way from a JSON value to one of its parts. It is data to a kernel, and all paths over a document share its scan. */
public final class JsonPath {
    /** The path to the value itself. */
    public static final JsonPath ROOT = new JsonPath(List.of(), false);

    private static final int INDEX_STEP = -1;
    private static final int MOST_KEYS = 1024;

    private final List<Integer> words;
    private final boolean endsInIndex;

    private JsonPath(List<Integer> words, boolean endsInIndex) {
        this.words = words;
        this.endsInIndex = endsInIndex;
    }

    public JsonPath member(String name) {
        return then(Tables.name(name), false);
    }

    public JsonPath element(long index) {
        // No document that a kernel reads is long enough to tell larger indexes apart.
        return then(List.of(INDEX_STEP, (int) Math.min(index, Integer.MAX_VALUE)), true);
    }

    private JsonPath then(List<Integer> step, boolean isIndex) {
        return new JsonPath(Stream.concat(words.stream(), step.stream()).toList(), isIndex);
    }

    /** The characters of the string at this path, or the JSON of any other value. */
    public Expr textIn(Expr document) {
        return Expr.of(Nodes.TEXT, Primitive.STRING, from(respelledRoot(document)));
    }

    /** The JSON of all that {@code rest} finds in the elements of the array at this path. */
    public Expr matchesIn(Expr document, JsonPath rest) {
        return Expr.of(
                Nodes.MATCHES,
                Primitive.STRING,
                from(respelledRoot(document)),
                Tables.constant(rest.words),
                Constant.of(Primitive.BOOLEAN, Datum.of(endsInIndex ? 1 : 0)));
    }

    /** The size of the array at this path. */
    public Expr sizeIn(Expr document) {
        return Expr.of(Nodes.SIZE, Primitive.INT, from(root(document)));
    }

    /** The names of the members of the object at this path. */
    public Term keysIn(Expr document) {
        Expr object = from(root(document));
        Expr first = Expr.of(Nodes.FIRST_MEMBER, Primitive.INT, object);
        // Reading a name walks past all before it, so the host takes an object with too many for the walk's budget.
        Expr count = Expr.of(Nodes.MEMBER_COUNT, Primitive.INT, object);
        Expr size = Doubt.unless(Indexes.less(count, Constant.ofInt(MOST_KEYS)), Flag.TOO_LONG, count);
        return new Term.ListTerm(
                new ListOf(Primitive.STRING),
                size,
                index -> Expr.of(
                        Nodes.KEY,
                        Primitive.STRING,
                        Loops.fold(index, first, (turn, member) -> Expr.of(Nodes.NEXT_MEMBER, Primitive.INT, member))));
    }

    Expr from(Expr node) {
        return words.isEmpty() ? node : Expr.of(Nodes.FOLLOW, Primitive.INT, node, Tables.constant(words));
    }

    static Expr root(Expr document) {
        return Expr.of(Nodes.SCAN, Primitive.INT, document);
    }

    static Expr respelledRoot(Expr document) {
        return Expr.of(Nodes.RESPELL, Primitive.INT, root(document));
    }
}
