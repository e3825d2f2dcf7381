package dev.sparkwebgpu.functions.tensor;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.kernels.op.transpose.Transposition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** {@code tensor_transpose(values, shape, perm)} and {@code tensor_transpose(nested, perm)}. */
public final class TensorTranspose extends TensorFunction {
    static final String NAME = "tensor_transpose";

    private static final long serialVersionUID = 1L;
    private static final Argument VALUES = new Argument(NAME, "values");
    private static final Argument NESTED = new Argument(NAME, "nested");
    private static final Argument SHAPE = new Argument(NAME, "shape");
    private static final Argument PERM = new Argument(NAME, "perm");

    private record Plan(Transposition transposition, List<Transposition.Axis> axes) {}

    // Cached because most rows have the same shape, and planning costs more than transposing a small tensor.
    private transient @Nullable Plan lastPlan;

    public TensorTranspose(Seq<Expression> arguments) {
        super(arguments);
    }

    public boolean isFlat() {
        return children().size() == 3;
    }

    /** The permutation, if it is the same for all rows. */
    public Optional<List<Integer>> constantPermutation() {
        return constant(children().size() - 1).map(this::permutation);
    }

    @Override
    void check() {
        TensorType type = TensorType.checked(
                isFlat() ? VALUES : NESTED, argument(0).dataType(), isFlat() ? 1 : Transposition.MOST_AXES);
        Shapes.checkType(PERM, children().last().dataType());
        Optional<Integer> rank = Optional.of(type.rank());
        if (isFlat()) {
            Shapes.checkType(SHAPE, argument(1).dataType());
            rank = constant(1).map(value -> shape(value).size());
        }
        Optional<List<Integer>> permutation = constantPermutation();
        if (permutation.isPresent() && rank.isPresent()) {
            checkRank(permutation.get(), rank.get());
        }
    }

    @Override
    public @Nullable ArrayData compute(@Nullable Object[] arguments) {
        if (Arrays.asList(arguments).contains(null)) {
            return null;
        }
        ArrayData values = (ArrayData) requireNonNull(arguments[0]);
        TensorType type = TensorType.of(argument(0).dataType());
        List<Integer> permutation = permutation((ArrayData) requireNonNull(arguments[arguments.length - 1]));
        if (!isFlat()) {
            return transpose(Tensor.ofNested(NESTED, values, type), permutation).toNested();
        }
        List<Integer> shape = shape((ArrayData) requireNonNull(arguments[1]));
        Shapes.checkLength(SHAPE, shape, VALUES, values);
        Tensor tensor = new Tensor(shape, type.element(), Elements.of(type.element(), values));
        return transpose(tensor, permutation).elements().array();
    }

    private Tensor transpose(Tensor tensor, List<Integer> permutation) {
        checkRank(permutation, tensor.shape().size());
        List<Integer> shape = new ArrayList<>(permutation.size());
        permutation.forEach(axis -> shape.add(tensor.shape().get(axis)));
        if (tensor.size() == 0) {
            return new Tensor(shape, tensor.type(), Elements.allocate(tensor.type(), 0));
        }
        Plan plan = lastPlan;
        if (plan == null
                || !plan.transposition().shape().equals(tensor.shape())
                || !plan.transposition().permutation().equals(permutation)) {
            Transposition transposition = new Transposition(tensor.shape(), permutation);
            plan = new Plan(transposition, transposition.mergedAxes());
            lastPlan = plan;
        }
        return new Tensor(shape, tensor.type(), tensor.transposed(plan.axes()));
    }

    private List<Integer> shape(ArrayData value) {
        return Shapes.shape(SHAPE, value, argument(1).dataType(), Transposition.MOST_AXES);
    }

    private List<Integer> permutation(ArrayData value) {
        return Shapes.permutation(PERM, value, children().last().dataType());
    }

    private static void checkRank(List<Integer> permutation, int rank) {
        if (permutation.size() != rank) {
            throw PERM.invalid(permutation + " has " + permutation.size() + " axes, but the tensor has " + rank);
        }
    }

    @Override
    public DataType dataType() {
        return TensorType.of(argument(0).dataType()).toSpark();
    }

    @Override
    public boolean nullable() {
        return children().exists(Expression::nullable);
    }

    @Override
    public String prettyName() {
        return NAME;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new TensorTranspose(children);
    }
}
