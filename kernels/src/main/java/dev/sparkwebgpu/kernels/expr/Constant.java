package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A literal. Only whether it is null shows in the kernel's source. */
public record Constant(@Nullable Datum datum) implements Operation {
    public static final Expr TRUE = of(Primitive.BOOLEAN, Datum.of(1));

    public static Expr of(ScalarType type, @Nullable Datum datum) {
        return Expr.of(new Constant(datum), type);
    }

    public static Expr ofInt(int value) {
        return of(Primitive.INT, Datum.of(value));
    }

    /** The value of an integer expression, if it is a literal and not null. */
    public static OptionalInt intValue(Expr expr) {
        return expr.operation() instanceof Constant constant && constant.datum != null
                ? OptionalInt.of(constant.datum.bytes().getInt())
                : OptionalInt.empty();
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Register register = call.type().register();
        if (datum == null) {
            return new Value(call.type(), List.of(register.wgsl() + "()"), Emitter.FALSE, Emitter.NO_FLAGS);
        }
        int[] words = emitter.constants().wordsOf(call.type(), datum);
        String code = emitter.let(Words.assemble(register, word -> emitter.newParameter(words[word])));
        return new Value(call.type(), List.of(code), Emitter.TRUE, Emitter.NO_FLAGS);
    }
}
