package dev.sparkwebgpu.kernels.column;

/** The scalar types that have no parameters. */
public enum Primitive implements ScalarType {
    BOOLEAN(1, Register.BOOL),
    BYTE(8, Register.INT),
    SHORT(16, Register.INT),
    INT(32, Register.INT),
    LONG(64, Register.LONG),
    FLOAT(32, Register.FLOAT),
    DOUBLE(64, Register.DOUBLE),
    DATE(32, Register.INT),
    TIMESTAMP(64, Register.LONG),
    TIMESTAMP_NTZ(64, Register.LONG),
    MONTHS(32, Register.INT),
    MICROSECONDS(64, Register.LONG),
    STRING(0, Register.TEXT),
    BINARY(0, Register.TEXT);

    private final int bits;
    private final Register register;

    Primitive(int bits, Register register) {
        this.bits = bits;
        this.register = register;
    }

    @Override
    public int bits() {
        return bits;
    }

    @Override
    public Register register() {
        return register;
    }
}
