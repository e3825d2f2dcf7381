package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of a constant expression. {@code toString} is for messages. */
sealed interface Constant {
    sealed interface Numeric extends Constant {
        NumberType type();
    }

    record Integral(NumberType type, BigInteger value) implements Numeric {
        @Override
        public String toString() {
            return value.toString();
        }
    }

    record Real(NumberType type, double value) implements Numeric {
        @Override
        public String toString() {
            return Double.toString(value);
        }
    }

    record Bool(boolean value) implements Constant {
        @Override
        public String toString() {
            return Boolean.toString(value);
        }
    }

    record Vector(List<Constant> components) implements Constant {
        @Override
        public String toString() {
            return "a vector";
        }
    }

    /**
     * An array or a struct. A part is converted, or made, only when it is read, so a huge value costs nothing.
     *
     * @param type null for an array that was written without one
     * @param parts the constructor's arguments; none for the zero value
     */
    record Aggregate(@Nullable WgslType type, List<Constant> parts) implements Constant {
        @Override
        public String toString() {
            return type == null ? "an array" : type.toString();
        }
    }
}
