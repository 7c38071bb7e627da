// Decodes the Q6_K blocks of docs/kernels.md. The including shader defines BLOCK, the type that says where a block is
// (an offset or a buffer reference), and `uint block_byte(BLOCK block, uint offset)`.
const uint Q6K_WEIGHTS = 256;
const uint Q6K_BYTES = 210;

float q6k_weight(BLOCK block, uint element) {
  uint part = element / 128, quarter = element % 128 / 32, lane = element % 32;
  uint low = (block_byte(block, 64 * part + 32 * (quarter % 2) + lane) >> (quarter / 2 * 4)) & 15;
  uint high = (block_byte(block, 128 + 32 * part + lane) >> (2 * quarter)) & 3;
  int scale = bitfieldExtract(int(block_byte(block, 192 + element / 16)), 0, 8);
  float d = unpackHalf2x16(block_byte(block, 208) | block_byte(block, 209) << 8).x;
  return d * float(scale) * float(int(low + 16 * high) - 32);
}
