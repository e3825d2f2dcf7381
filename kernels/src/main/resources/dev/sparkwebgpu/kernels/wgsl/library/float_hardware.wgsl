// Operations on doubles by the device's own instructions. No other file has the type f64.

// Drivers fuse and rewrite floating-point expressions. Passing each result through an exclusive or with a zero that
// they cannot see stops that. The right operand takes a second zero, or `a - a` and `a / a` would be folded.
fn fenced(result: f64) -> u64 {
    return bitcast<u64>(result) ^ u64_of(parameters.zeros.x, parameters.zeros.y);
}

// A driver can prove that an integer such as `n - n` is zero, and would then take its product with anything for 0.0. An
// exclusive or here would cancel that of `fenced`.
fn left_operand(bits: u64) -> f64 {
    return bitcast<f64>(bits | u64_of(parameters.zeros.x, parameters.zeros.y));
}

fn right_operand(bits: u64) -> f64 {
    return bitcast<f64>(bits ^ u64_of(parameters.zeros.z, parameters.zeros.w));
}

fn hardware_add(a: u64, b: u64) -> u64 {
    return fenced(left_operand(a) + right_operand(b));
}

fn hardware_multiply(a: u64, b: u64) -> u64 {
    return fenced(left_operand(a) * right_operand(b));
}

fn hardware_divide(a: u64, b: u64) -> u64 {
    return fenced(left_operand(a) / right_operand(b));
}

// Only for imitating a driver that divides like this.
fn hardware_inexact_divide(a: u64, b: u64) -> u64 {
    return hardware_multiply(a, hardware_divide(DOUBLE_ONE, b));
}

fn hardware_sqrt(a: u64) -> u64 {
    return fenced(sqrt(right_operand(a)));
}
