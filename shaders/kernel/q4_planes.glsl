// Scales a nibble of the 4-bit planes of docs/kernels.md. The including shader declares `uint weight_words[]`, which
// holds the planes, and W's size in `rows` and `columns`.
uint plane_byte(uint offset) { return (weight_words[offset / 4] >> (offset % 4 * 8)) & 0xff; }

float q4_weight(uint nibble, uint row, uint group) {
  uint groups = columns / 32;
  vec2 base_and_step = unpackHalf2x16(weight_words[4 * rows * groups + row]);

  uint bit = 5 * group;
  uint first = 16 * rows * groups + 4 * rows + row * ((5 * groups + 7) / 8) + bit / 8;
  uint window = plane_byte(first);
  if (bit % 8 > 3) window |= plane_byte(first + 1) << 8;
  uint code = (window >> (bit % 8)) & 31;
  return float(int(nibble) - 8) * exp2(base_and_step.x + float(code) * base_and_step.y);
}
