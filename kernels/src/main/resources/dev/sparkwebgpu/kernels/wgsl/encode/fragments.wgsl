// A fragment is up to 64 KiB of a page, and no copy reaches outside it. Each has an entry in four tables: its byte address,
// its size, its first stretch, and the size of the page if it begins one. A stretch has a slot, and a distance for each byte.
struct Parameters { count: u32, starts: u32, sizes: u32, first_stretches: u32, page_sizes: u32, slots: u32, distances: u32, written: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;

fn four_bytes(address: u32) -> u32 {
  let shift = (address & 3u) * 8u;
  return (input[address >> 2u] >> shift) | ((input[(address >> 2u) + 1u] << 1u) << (31u - shift));
}
