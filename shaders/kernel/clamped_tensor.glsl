// Tensors of rank 2 that read as zero beyond their edges, and are not written there.
#define CLAMPED tensorLayoutNV<2, gl_CooperativeMatrixClampModeConstantNV>
#define NEW_CLAMPED createTensorLayoutNV(2, gl_CooperativeMatrixClampModeConstantNV)

// `blocks` has only its block size set, and `stride` counts such blocks.
CLAMPED shaped(CLAMPED blocks, uint height, uint width, uint stride) {
  return setTensorLayoutStrideNV(setTensorLayoutDimensionNV(blocks, height, width), stride, 1);
}

CLAMPED tensor(uint height, uint width, uint stride) { return shaped(NEW_CLAMPED, height, width, stride); }
