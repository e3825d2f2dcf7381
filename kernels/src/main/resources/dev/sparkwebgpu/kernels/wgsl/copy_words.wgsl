// Copies words from one buffer to another. Neighbouring invocations take neighbouring words.
struct Parameters { source: u32, destination: u32, words: u32, invocations: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = invocation_index(invocation);
    for (var word = index; word < parameters.words && index < parameters.invocations; word += parameters.invocations) {
        output[parameters.destination + word] = input[parameters.source + word];
    }
}
