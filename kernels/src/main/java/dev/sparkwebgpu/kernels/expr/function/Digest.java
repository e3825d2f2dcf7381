package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Digests of a binary value. All but the checksum are hexadecimal text, which is made on the heap. */
public enum Digest implements StrictOperation {
    MD5(32),
    SHA1(40),
    /** The second operand is the length in bits: 224, or 256 or 0. Any other gives null. */
    SHA256(64),
    /** The second operand is the length in bits: 384 or 512. Any other gives null. */
    SHA512(128),
    CRC32(0);

    private final int digits;

    Digest(int digits) {
        this.digits = digits;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return digits;
    }

    @Override
    public int codeSize() {
        return this == CRC32 ? 5 : 60 + digits;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value bytes = operands.get(0);
        return switch (this) {
            case MD5 -> Outcome.of(emitter.let("md5_text($0, $1)", bytes, table(emitter, DigestTables.MD5)));
            case SHA1 -> Outcome.of(emitter.let("sha1_text($0)", bytes));
            case SHA256 -> sha2(emitter, "sha256", bytes, operands.get(1));
            case SHA512 -> sha2(emitter, "sha512", bytes, operands.get(1));
            case CRC32 ->
                Outcome.of(emitter.let("i64_of(text_crc32($0, $1), 0u)", bytes, table(emitter, DigestTables.CRC32)));
        };
    }

    private static Outcome sha2(Emitter emitter, String family, Value bytes, Value bits) {
        return Outcome.of(emitter.let("$0_text($1, $2, $3)", family, bytes, bits, table(emitter, DigestTables.SHA2)))
                .invalidIf(emitter.let("!$0_has_length($1)", family, bits));
    }

    private static String table(Emitter emitter, Datum table) {
        return emitter.value(Constant.of(Primitive.BINARY, table)).code();
    }
}
