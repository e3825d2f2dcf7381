// Appends bits to words of scratch that belong to one invocation.
var<private> stream_address: u32;
var<private> stream_bits: u32;
var<private> stream_word: u32;

fn append_bits(value: u32, bits: u32) {
  let used = stream_bits & 31u;
  stream_word |= value << used;
  if (used + bits >= 32u) {
    scratch[stream_address + (stream_bits >> 5u)] = stream_word;
    stream_word = (value >> 1u) >> (31u - used);
  }
  stream_bits += bits;
}

fn append_varint(value: u32) {
  var rest = value;
  while (rest >= 0x80u) {
    append_bits((rest & 0x7Fu) | 0x80u, 8u);
    rest >>= 7u;
  }
  append_bits(rest, 8u);
}

// Returns the bytes in the stream.
fn end_stream() -> u32 {
  scratch[stream_address + (stream_bits >> 5u)] = stream_word;
  return (stream_bits + 7u) >> 3u;
}
