package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Tables;
import java.util.ArrayList;
import java.util.List;

/**
 * A type with the names that JSON gives to its fields.
 *
 * @param names those of a struct's fields
 * @param children a struct's fields, or a list's element
 */
public record JsonSchema(ColumnType type, List<String> names, List<JsonSchema> children) {
    /** The most arrays and structs that may enclose a value that is read, as in library/json_struct.wgsl. */
    public static final int MOST_DEPTH = 8;

    /** The codes of library/json_struct.wgsl. */
    enum Kind {
        BOOLEAN(0),
        INTEGER(1),
        FLOAT(2),
        DOUBLE(3),
        DECIMAL(4),
        STRING(5),
        DATE(6),
        TIMESTAMP(7),
        TIMESTAMP_NTZ(8),
        ARRAY(9),
        STRUCT(10);

        private final int code;

        Kind(int code) {
            this.code = code;
        }
    }

    /** Whether values of a type can be read and written. */
    public static boolean covers(ScalarType type) {
        return type != Primitive.BINARY && type != Primitive.MONTHS && type != Primitive.MICROSECONDS;
    }

    Kind kind() {
        if (type instanceof Primitive primitive) {
            return switch (primitive) {
                case BOOLEAN -> Kind.BOOLEAN;
                case BYTE, SHORT, INT, LONG -> Kind.INTEGER;
                case FLOAT -> Kind.FLOAT;
                case DOUBLE -> Kind.DOUBLE;
                case STRING -> Kind.STRING;
                case DATE -> Kind.DATE;
                case TIMESTAMP -> Kind.TIMESTAMP;
                case TIMESTAMP_NTZ -> Kind.TIMESTAMP_NTZ;
                case BINARY, MONTHS, MICROSECONDS -> throw new IllegalStateException("JSON cannot hold " + type);
            };
        }
        return type instanceof FixedPoint ? Kind.DECIMAL : type instanceof ListOf ? Kind.ARRAY : Kind.STRUCT;
    }

    /** A bit for each kind of type that occurs in this one. */
    int usedKinds() {
        return children.stream().mapToInt(JsonSchema::usedKinds).reduce(1 << kind().code, (some, more) -> some | more);
    }

    boolean uses(Kind kind) {
        return (usedKinds() & (1 << kind.code)) != 0;
    }

    /** The table that library/json_struct.wgsl checks a document against. */
    List<Integer> words() {
        List<Integer> words = new ArrayList<>(List.of(kind().code));
        switch (kind()) {
            case INTEGER -> words.add(((ScalarType) type).bits());
            case DECIMAL -> words.addAll(Tables.decimal((FixedPoint) type));
            case ARRAY -> words.addAll(children.get(0).words());
            case STRUCT -> {
                for (int field = 0; field < names.size(); field++) {
                    List<Integer> entry = new ArrayList<>(Tables.name(names.get(field)));
                    entry.addAll(children.get(field).words());
                    words.add(entry.size() + 1);
                    words.addAll(entry);
                }
                words.add(0);
            }
            default -> {}
        }
        return words;
    }
}
