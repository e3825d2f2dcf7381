// Lays the pieces of a string column end to end. Each invocation makes WORDS words of the result, so the work is
// even however long the strings are, and one search for a piece serves several words.
struct Parameters { starts: u32, addresses: u32, pieces: u32, bytes: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read> constants: array<u32>;
@group(0) @binding(3) var<storage, read> scratch: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<u32>;

const HAS_HEAP = true;
const WORDS = 4u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let first = invocation_index(invocation) * WORDS;
    let total = scratch[parameters.starts + parameters.pieces];
    var piece = 0u;
    var end = 0u;
    var origin = 0u;
    for (var index = first; index < min(first + WORDS, (total + 3u) / 4u); index++) {
        var word = 0u;
        for (var at = index * 4u; at < min(index * 4u + 4u, total); at++) {
            if (at >= end) {
                piece++;
                // After the first piece the next one is usually the right one, unless it is empty.
                if (end == 0u || scratch[parameters.starts + piece + 1u] <= at) {
                    piece = segment_of(parameters.starts, parameters.pieces, at);
                }
                end = scratch[parameters.starts + piece + 1u];
                origin = scratch[parameters.addresses + piece] - scratch[parameters.starts + piece];
            }
            word |= byte_at(origin + at) << ((at & 3u) * 8u);
        }
        output[parameters.bytes + index] = word;
    }
}
