package dev.sparkwebgpu.functions.tensor;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.kernels.expr.tensor.WhereTerms;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.AnsiTypeCoercion;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** {@code tensor_where(condition, a, b)} on nested arrays, and {@code tensor_where(condition, a, b, shape)} on flat ones. */
public final class TensorWhere extends TensorFunction {
    static final String NAME = "tensor_where";

    private static final long serialVersionUID = 1L;
    private static final Argument CONDITION = new Argument(NAME, "condition");
    private static final Argument A = new Argument(NAME, "a");
    private static final Argument B = new Argument(NAME, "b");
    private static final Argument SHAPE = new Argument(NAME, "shape");

    public TensorWhere(Seq<Expression> arguments) {
        super(arguments);
    }

    /** Casts {@code a} and {@code b} to the type that {@code IF} would give them. */
    static TensorWhere widening(Seq<Expression> arguments) {
        DataType a = arguments.apply(1).dataType();
        DataType b = arguments.apply(2).dataType();
        Option<DataType> common = SQLConf.get().ansiEnabled()
                ? AnsiTypeCoercion.findWiderTypeForTwo(a, b)
                : TypeCoercion.findWiderTypeForTwo(a, b);
        if (common.isEmpty()) {
            throw B.wrongType("the rank and element type of `a`, which is \"" + a.sql() + "\"", b);
        }
        List<Expression> widened = Scala.list(arguments);
        for (int index : List.of(1, 2)) {
            Expression argument = widened.get(index);
            if (!(argument.dataType() instanceof NullType && common.get() instanceof ArrayType)) {
                TensorType.checked(
                        index == 1 ? A : B, argument.dataType(), arguments.size() == 4 ? 1 : WhereTerms.MOST_AXES);
            }
            if (!DataType.equalsIgnoreNullability(argument.dataType(), common.get())) {
                widened.set(
                        index,
                        new Cast(
                                argument,
                                common.get(),
                                Option.apply(SQLConf.get().sessionLocalTimeZone())));
            }
        }
        return new TensorWhere(Scala.seq(widened));
    }

    public boolean isFlat() {
        return children().size() == 4;
    }

    @Override
    void check() {
        Masks.checkType(
                CONDITION,
                argument(0).dataType(),
                TensorType.of(argument(1).dataType()).rank());
        if (isFlat()) {
            Shapes.checkType(SHAPE, argument(3).dataType());
            constant(3).ifPresent(this::shape);
        }
    }

    @Override
    public @Nullable ArrayData compute(@Nullable Object[] arguments) {
        if (Arrays.asList(arguments).lastIndexOf(null) > 0) {
            return null;
        }
        List<Integer> flatShape = isFlat() ? shape((ArrayData) requireNonNull(arguments[3])) : null;
        Tensor a = tensor(A, (ArrayData) requireNonNull(arguments[1]), flatShape);
        Tensor b = tensor(B, (ArrayData) requireNonNull(arguments[2]), flatShape);
        if (!a.shape().equals(b.shape())) {
            throw B.invalid("its shape is " + b.shape() + ", but that of `a` is " + a.shape());
        }
        Tensor result = a.where(mask(arguments[0], a.shape()), b);
        return isFlat() ? result.elements().array() : result.toNested();
    }

    private Tensor tensor(Argument parameter, ArrayData value, @Nullable List<Integer> flatShape) {
        TensorType type = TensorType.of(argument(1).dataType());
        if (flatShape == null) {
            return Tensor.ofNested(parameter, value, type);
        }
        Shapes.checkLength(SHAPE, flatShape, parameter, value);
        return new Tensor(flatShape, type.element(), Elements.of(type.element(), value));
    }

    private boolean[] mask(@Nullable Object condition, List<Integer> shape) {
        TensorType type = TensorType.of(argument(0).dataType());
        if (!(condition instanceof ArrayData array)) {
            return Masks.ofScalar(condition, type.element());
        }
        return isFlat()
                ? Masks.ofFlat(CONDITION, array, type.element(), shape)
                : Masks.ofNested(CONDITION, array, type.element(), shape.subList(0, type.rank()));
    }

    private List<Integer> shape(ArrayData value) {
        return Shapes.shape(SHAPE, value, argument(3).dataType(), WhereTerms.MOST_AXES);
    }

    @Override
    public DataType dataType() {
        TensorType a = TensorType.of(argument(1).dataType());
        TensorType b = TensorType.of(argument(2).dataType());
        return new TensorType(a.rank(), a.element(), a.containsNull() || b.containsNull()).toSpark();
    }

    @Override
    public boolean nullable() {
        return IntStream.range(1, children().size())
                .anyMatch(index -> argument(index).nullable());
    }

    @Override
    public String prettyName() {
        return NAME;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new TensorWhere(children);
    }
}
