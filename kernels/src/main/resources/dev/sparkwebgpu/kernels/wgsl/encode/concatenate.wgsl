// Lays pieces of scratch end to end. Each invocation makes one word. With no addresses, a piece begins each `stride` bytes.
struct Parameters { starts: u32, pieces: u32, addresses: u32, first: u32, stride: u32, total: u32, output: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> scratch: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  if (index >= (parameters.total + 3u) / 4u) {
    return;
  }
  var word = 0u;
  var end = 0u;
  var origin = 0u;
  for (var at = index * 4u; at < min(index * 4u + 4u, parameters.total); at++) {
    if (at >= end) {
      let piece = segment_of(parameters.starts, parameters.pieces, at);
      end = scratch[parameters.starts + piece + 1u];
      origin = parameters.first + piece * parameters.stride - scratch[parameters.starts + piece];
      if (parameters.addresses != 0u) {
        origin += scratch[parameters.addresses + piece];
      }
    }
    word |= ((scratch[(origin + at) >> 2u] >> (((origin + at) & 3u) * 8u)) & 0xFFu) << ((at & 3u) * 8u);
  }
  output[parameters.output + index] = word;
}
