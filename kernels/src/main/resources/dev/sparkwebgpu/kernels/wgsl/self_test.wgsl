// One case of the self-test per invocation. `run_case` stands for a function of library/self_test.wgsl.
struct Parameters { zeros: vec4<u32> }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> operands: array<array<vec2<u32>, 3>>;
@group(0) @binding(2) var<storage, read_write> results: array<array<vec2<u32>, 6>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = invocation_index(invocation);
    if (index < arrayLength(&operands)) {
        results[index] = run_case(operands[index][0], operands[index][1], operands[index][2]);
    }
}
