// The frame of a generated select kernel. `evaluate`, which follows it, does the work for one slot.
struct Parameters { zeros: vec4<u32>, words: array<vec4<u32>, PARAMETER_VECTORS> }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read> constants: array<u32>;
@group(0) @binding(3) var<storage, read_write> scratch: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;

var<private> raised: u32;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = invocation_index(invocation);
    if (index >= parameters.words[0].x) { return; }
    evaluate(index);
    if (loops_were_cut_short()) { raised |= TOO_LONG; }
    if (raised != 0u) { atomicOr(&output[0], raised); }
}
