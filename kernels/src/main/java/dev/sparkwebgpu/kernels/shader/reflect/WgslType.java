package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;
import java.util.Locale;

/** A WGSL type with its memory layout. Aliases are resolved, and {@code toString} gives WGSL's spelling. */
public sealed interface WgslType {
    /** In bytes. A runtime-sized array counts as one element. */
    long size();

    /** In bytes, a power of two. */
    long alignment();

    enum Scalar implements WgslType {
        BOOL(4),
        I32(4),
        U32(4),
        I64(8),
        U64(8),
        F16(2),
        F32(4),
        F64(8);

        private final int bytes;

        Scalar(int bytes) {
            this.bytes = bytes;
        }

        @Override
        public long size() {
            return bytes;
        }

        @Override
        public long alignment() {
            return bytes;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Vector(int length, Scalar element) implements WgslType {
        @Override
        public long size() {
            return length * element.size();
        }

        @Override
        public long alignment() {
            return (length == 2 ? 2 : 4) * element.size();
        }

        @Override
        public String toString() {
            return "vec" + length + "<" + element + ">";
        }
    }

    record Matrix(int columns, int rows, Scalar element) implements WgslType {
        @Override
        public long size() {
            return columns * Layout.stride(new Vector(rows, element));
        }

        @Override
        public long alignment() {
            return new Vector(rows, element).alignment();
        }

        @Override
        public String toString() {
            return "mat" + columns + "x" + rows + "<" + element + ">";
        }
    }

    record Atomic(Scalar element) implements WgslType {
        @Override
        public long size() {
            return element.size();
        }

        @Override
        public long alignment() {
            return element.alignment();
        }

        @Override
        public String toString() {
            return "atomic<" + element + ">";
        }
    }

    record FixedArray(WgslType element, int length) implements WgslType {
        public long stride() {
            return Layout.stride(element);
        }

        @Override
        public long size() {
            return length * stride();
        }

        @Override
        public long alignment() {
            return element.alignment();
        }

        @Override
        public String toString() {
            return "array<" + element + ", " + length + ">";
        }
    }

    record RuntimeArray(WgslType element) implements WgslType {
        public long stride() {
            return Layout.stride(element);
        }

        @Override
        public long size() {
            return stride();
        }

        @Override
        public long alignment() {
            return element.alignment();
        }

        @Override
        public String toString() {
            return "array<" + element + ">";
        }
    }

    record Struct(String name, List<Member> members, long size, long alignment) implements WgslType {
        public record Member(String name, WgslType type, long offset) {}

        public Struct {
            members = List.copyOf(members);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A type with no layout in memory, such as a texture or a sampler. */
    record Opaque(String spelling) implements WgslType {
        @Override
        public long size() {
            return 0;
        }

        @Override
        public long alignment() {
            return 1;
        }

        @Override
        public String toString() {
            return spelling;
        }
    }
}
