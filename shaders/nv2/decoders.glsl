// decode_scalar, and with LANES decode_vector. An element is either UNPACKed from its block's one word, or is a hash of
// everything that the decoder is given, so that a wrong pointer or coordinate changes it.
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Block { uint words[BLOCK_WORDS]; };

#define DECODER_PARAMETERS const in Block block, const in uint block_at[RANK], const in uint in_block[RANK]

#if defined(UNPACK)
#if LANES == 2
#define unpacked unpackFloat2x16
#else
#define unpacked unpack8
#endif

M_T decode_scalar(DECODER_PARAMETERS) { return unpacked(block.words[0])[in_block[RANK - 1]]; }
VECTOR_T decode_vector(DECODER_PARAMETERS) { return unpacked(block.words[0]); }
#elif defined(HASH) || defined(TELL_TALE)

// Of the element `lane` places further along the last axis. It is never 0.
uint hashed(DECODER_PARAMETERS, uint lane) {
  uint hash = block.words[(in_block[RANK - 1] + lane) % BLOCK_WORDS];
  for (int d = 0; d < RANK; ++d) hash = (hash * 31 + block_at[d]) * 31 + in_block[d];
  return 1 + (((hash + lane) * 0x9e3779b1u) >> 12) % MODULUS;
}

M_T decode_scalar(DECODER_PARAMETERS) { return M_T(WIDE_T(hashed(block, block_at, in_block, 0))); }

#ifdef LANES
VECTOR_T decode_vector(DECODER_PARAMETERS) {
  VECTOR_T values;
  for (uint lane = 0; lane < LANES; ++lane) {
    uint value = hashed(block, block_at, in_block, lane);
#ifdef TELL_TALE
    value += MODULUS;
#endif
    // A group must start at a multiple of its length.
    values[lane] = M_T(WIDE_T(in_block[RANK - 1] % LANES == 0 ? value : 0));
  }
  return values;
}
#endif
#else
#error no form is chosen
#endif
