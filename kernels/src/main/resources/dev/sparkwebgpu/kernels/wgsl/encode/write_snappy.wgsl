// Each invocation writes Snappy's elements for one stretch into its slot. It takes the first match that it meets.
@group(0) @binding(2) var<storage, read_write> scratch: array<u32>;

fn append_literal(address: u32, size: u32) {
  if (size > 256u) {
    append_bits(((size - 1u) << 8u) | (61u << 2u), 24u);
  } else if (size > 60u) {
    append_bits(((size - 1u) << 8u) | (60u << 2u), 16u);
  } else if (size > 0u) {
    append_bits((size - 1u) << 2u, 8u);
  }
  for (var at = 0u; at < size; at += 4u) {
    let bits = 8u * min(size - at, 4u);
    append_bits(four_bytes(address + at) & (0xFFFFFFFFu >> (32u - bits)), bits);
  }
}

fn append_copy(distance: u32, size: u32) {
  var rest = size;
  while (rest > 0u) {
    // The last part keeps at least four bytes, which the short form needs.
    let part = select(min(rest, 64u), 60u, rest > 64u && rest < 68u);
    if (part < 12u && distance < 2048u) {
      append_bits(((distance & 0xFFu) << 8u) | ((distance >> 8u) << 5u) | ((part - 4u) << 2u) | 1u, 16u);
    } else {
      append_bits((distance << 8u) | ((part - 1u) << 2u) | 2u, 24u);
    }
    rest -= part;
  }
}

fn match_size(address: u32, distance: u32, most: u32) -> u32 {
  var size = 4u;
  while (size < most) {
    let difference = four_bytes(address + size) ^ four_bytes(address + size - distance);
    size += countTrailingZeros(difference) >> 3u;
    if (difference != 0u) {
      break;
    }
  }
  return min(size, most);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let stretch = invocation_index(invocation);
  if (stretch >= scratch[parameters.first_stretches + parameters.count]) {
    return;
  }
  let fragment = segment_of(parameters.first_stretches, parameters.count, stretch);
  let skipped = (stretch - scratch[parameters.first_stretches + fragment]) * STRETCH_BYTES;
  let start = scratch[parameters.starts + fragment] + skipped;
  let size = min(scratch[parameters.sizes + fragment] - skipped, STRETCH_BYTES);
  stream_address = parameters.slots + stretch * SLOT_WORDS;
  if (skipped == 0u && scratch[parameters.page_sizes + fragment] != 0u) {
    append_varint(scratch[parameters.page_sizes + fragment]);
  }
  var literal = 0u;
  var at = 0u;
  while (at + 4u <= size) {
    let distance = (scratch[parameters.distances + ((stretch * STRETCH_BYTES + at) >> 1u)] >> ((at & 1u) * 16u)) & 0xFFFFu;
    if (distance == 0u) {
      at++;
    } else {
      let copied = match_size(start + at, distance, size - at);
      append_literal(start + literal, at - literal);
      append_copy(distance, copied);
      at += copied;
      literal = at;
    }
  }
  append_literal(start + literal, size - literal);
  scratch[parameters.written + stretch] = end_stream();
}
