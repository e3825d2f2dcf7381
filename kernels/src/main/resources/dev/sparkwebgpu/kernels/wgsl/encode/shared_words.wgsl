// For kernels whose invocations write to the same words of scratch.
fn loaded(address: u32) -> u32 {
  return atomicLoad(&scratch[address]);
}

// Adds four bytes to zeroed words that several invocations share.
fn merge_word(address: u32, word: u32) {
  let shift = (address & 3u) * 8u;
  atomicOr(&scratch[address >> 2u], word << shift);
  let rest = (word >> 1u) >> (31u - shift);
  if (rest != 0u) {
    atomicOr(&scratch[(address >> 2u) + 1u], rest);
  }
}
