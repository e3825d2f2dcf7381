package dev.sparkwebgpu.kernels.op.aggregate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.least;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/** Spark's HyperLogLog++ sketch. It is a list of words, which hold the greatest rank for each of 2^{@code indexBits} registers. */
public record Sketch(int indexBits) implements Serializable {
    public static final ListOf TYPE = new ListOf(Primitive.LONG);
    public static final int REGISTERS_PER_WORD = 10;
    public static final int REGISTER_BITS = 6;

    private static final Expr PER_WORD = Constant.ofInt(REGISTERS_PER_WORD);
    private static final ListOf UPDATES = new ListOf(Primitive.INT);
    private static final WgslFunction UPDATE = WgslFunction.of("sketch_update($0, $1)");
    private static final WgslFunction RANK = WgslFunction.of("sketch_rank($0, $1)");
    private static final WgslFunction AS_UPDATE = WgslFunction.of("($0 << 8u) | $1");
    private static final WgslFunction WITH_RANK = WgslFunction.of("$0 | (i64_of_i32($1) << (6u * u32($2)))");

    public int registers() {
        return 1 << indexBits;
    }

    public int words() {
        return registers() / REGISTERS_PER_WORD + 1;
    }

    /** The update for a row's 64-bit hash, or none for null. */
    public Term.ListTerm updatesOfHash(Expr hash) {
        return new Term.ListTerm(
                UPDATES,
                Indexes.ifPresent(List.of(hash), Indexes.ONE),
                index -> Expr.of(UPDATE, Primitive.INT, hash, Constant.ofInt(indexBits)));
    }

    /** The updates that add a whole sketch. */
    public Term.ListTerm updatesOfWords(Term.ListTerm words) {
        return new Term.ListTerm(
                UPDATES,
                Constant.ofInt(registers()),
                register -> Expr.of(AS_UPDATE, Primitive.INT, register, rank(words, register)));
    }

    public Expr rank(Term.ListTerm words, Expr register) {
        return Expr.of(
                RANK,
                Primitive.INT,
                (Expr) words.element().apply(Expr.of(Arithmetic.QUOTIENT, Primitive.INT, register, PER_WORD)),
                register);
    }

    /** The words of a sketch whose registers have these ranks. */
    Term.ListTerm wordsOf(UnaryOperator<Expr> rank) {
        return new Term.ListTerm(TYPE, Constant.ofInt(words()), word -> {
            Expr first = Expr.of(Arithmetic.MULTIPLY, Primitive.INT, word, PER_WORD);
            return Loops.fold(
                    least(PER_WORD, minus(Constant.ofInt(registers()), first)),
                    Constant.of(Primitive.LONG, Datum.of(0)),
                    (place, held) -> Expr.of(WITH_RANK, Primitive.LONG, held, rank.apply(plus(first, place)), place));
        });
    }
}
