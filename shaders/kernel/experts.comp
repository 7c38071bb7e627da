#version 460
// Row s of R is the token of pick s times the weights of the expert that it names. Workgroups in z take one expert each:
// they list its picks, gather their rows of A, and scatter the results.
#include "support/common.glsl"
#extension GL_KHR_shader_subgroup_ballot : require

#define MORE_PARAMETERS uint picks_a_token;
#include "kernel/tiled_operands.glsl"
layout(binding = 3) readonly buffer Picks { uint picks[]; };

#define EXPERT gl_WorkGroupID.z
shared uint pick_of_row[(TILE_M + 3) / 4 * 4];
uint found;  // The expert's picks, in all tiles.

void note(uint rank, uint pick) {
  if (rank - FIRST_ROW < TILE_M) pick_of_row[rank - FIRST_ROW] = pick;
}

// Every invocation counts, so that all know the total.
void list_picks() {
  const uint count = m * picks_a_token;
  found = 0;
#ifdef BY_BALLOT
  for (uint first = 0; first < count; first += SUBGROUP_SIZE) {
    const uint pick = first + gl_SubgroupInvocationID;
    const bool is_ours = pick < count && picks[pick] == EXPERT;
    const uvec4 ours = subgroupBallot(is_ours);
    const uint rank = found + subgroupBallotExclusiveBitCount(ours);
    if (is_ours && gl_SubgroupID == 0) note(rank, pick);
    found += subgroupBallotBitCount(ours);
  }
#else
  for (uint pick = 0; pick < count; ++pick) {
    if (picks[pick] != EXPERT) continue;
    if (gl_LocalInvocationIndex == 0) note(found, pick);
    ++found;
  }
#endif
  barrier();
}

A_WORD read_a(uint row, uint word) {
  return READ_WORD(A, a, FIRST_ROW + row < found, pick_of_row[row] / picks_a_token, word);
}

B_WORD read_b(uint column, uint word) {
  return READ_WORD(B, b, FIRST_COLUMN + column < n, EXPERT * n + FIRST_COLUMN + column, word);
}

void write_result(uint row, uint column, R_T value) {
  if (FIRST_ROW + row < found && FIRST_COLUMN + column < n) r[pick_of_row[row] * n + FIRST_COLUMN + column] = value;
}

#include "kernel/tiled_product.glsl"

void main() {
  list_picks();
  if (FIRST_ROW >= found) return;
  tiled_product(0, K_WORDS);
}
