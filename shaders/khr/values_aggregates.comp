#version 460
// Matrices in arrays and structures. Each form is named in cases/support/value_forms.cpp.
#include "support/common.glsl"
#include "support/routing.glsl"

// AT(k) is the k-th of four places. These name each by a literal.
#define LOAD_ALL LOAD(AT(0), 0); LOAD(AT(1), 1); LOAD(AT(2), 2); LOAD(AT(3), 3)
#define STORE_ALL STORE(0, AT(0)); STORE(1, AT(1)); STORE(2, AT(2)); STORE(3, AT(3))

struct Pair {
  MATRIX first;
  uint between;
  MATRIX second;
};

// In these forms, a run-time index chooses which of four places is overwritten.
#if defined(ARRAY_WRITE) || defined(ARRAY_LOAD) || defined(ARRAY_COMPONENT)
#define PLACES MATRIX places[4]
#define AT(k) places[k]
#elif defined(ARRAY_GLOBAL)
MATRIX places[4];
#define PLACES
#define AT(k) places[k]
#elif defined(ARRAY_NESTED)
#define PLACES MATRIX places[2][3]
#define AT(k) places[(k) / 2][(k) % 2 + 1]
#elif defined(STRUCT_OF_ARRAYS)
struct Holder {
  uint before;
  MATRIX all[4];
};
#define PLACES Holder holder
#define AT(k) holder.all[k]
#elif defined(ARRAY_OF_STRUCTS)
#define PLACES Pair pairs[4]
#define AT(k) pairs[k].second
#elif defined(STRUCT_NESTED)
struct Inner {
  uint before;
  MATRIX all[2];
};
struct Outer {
  MATRIX unused;
  Inner inner[2];
};
#define PLACES Outer outer
#define AT(k) outer.inner[(k) / 2].all[(k) % 2]
#endif

#if defined(PLACES)
void main() {
  PLACES;
  LOAD_ALL;
#if defined(ARRAY_LOAD)
  LOAD(AT(I), 4);
#elif defined(ARRAY_COMPONENT)
  TILE(m, 4);
  SWAP_COMPONENTS(m, AT(I));
#else
  TILE(m, 4);
  AT(I) = m;
#endif
  STORE_ALL;
}

#elif defined(ARRAY_EXCHANGE) || defined(ARRAY_GLOBAL_EXCHANGE)
// A matrix that was read does not follow the element that it came from.
#ifdef ARRAY_GLOBAL_EXCHANGE
MATRIX all[2];
#endif
void main() {
#ifdef ARRAY_EXCHANGE
  MATRIX all[2];
#endif
  TILE(a, 0);
  TILE(b, 1);
  all[0] = a;
  all[1] = b;
  MATRIX held = all[I % 2];
  all[I % 2] = all[1 - I % 2];
  STORE(0, held);
  STORE(1, all[I % 2]);
}

#elif defined(ARRAY_LITERAL_INDEX)
void main() {
  MATRIX all[2];
  LOAD(all[0], 0);
  LOAD(all[1], 1);
  STORE(0, all[1]);
  STORE(1, all[0]);
}

#elif defined(ARRAY_READ) || defined(ARRAY_SPECIALIZED_LENGTH)
#ifdef ARRAY_READ
const int count = 4;
#else
layout(constant_id = 2) const int count = 1;
#endif
void main() {
  MATRIX all[count];
  for (int k = 0; k < count; ++k) LOAD(all[k], k);
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}

#elif defined(ARRAY_LOOP)
void main() {
  MATRIX all[4];
  [[dont_unroll]] for (uint k = 0; k < 4; ++k) LOAD(all[k], I + k);
  [[dont_unroll]] for (uint k = 0; k < 4; ++k) STORE(k, all[3 - k]);
}

#elif defined(ARRAY_COPY)
#define AT(k) all[k]
void main() {
  MATRIX all[4];
  LOAD_ALL;
  MATRIX copy[4] = all;
  LOAD(all[I], 4);
  STORE(0, all[I]);
  STORE(1, copy[I]);
}

#elif defined(ARRAY_CONSTRUCTOR)
void main() {
  TILE(a, 0);
  TILE(b, 1);
  TILE(c, 2);
  TILE(d, 3);
  MATRIX all[4] = {a, b, c, d};
  STORE(0, all[I]);
  STORE(1, all[3 - I]);
}

#elif defined(ARRAY_CONSTANT)
void main() {
  MATRIX all[4] = {FILLED(1), FILLED(2), FILLED(3), FILLED(4)};
  STORE(0, all[I]);
}

#elif defined(ARRAY_NESTED_COPY)
#define AT(k) all[(k) / 2][(k) % 2]
void main() {
  MATRIX all[2][2];
  LOAD_ALL;
  MATRIX row[2] = all[I % 2];
  STORE(0, row[0]);
  STORE(1, row[1]);
}

#elif defined(STRUCT_MEMBERS) || defined(STRUCT_GLOBAL)
#ifdef STRUCT_GLOBAL
Pair pair;
#endif
void main() {
#ifdef STRUCT_MEMBERS
  Pair pair;
#endif
  pair.between = 1;
  LOAD(pair.first, 0);
  LOAD(pair.second, 1);
  STORE(0, pair.second);
  STORE(pair.between, pair.first);
}

#elif defined(STRUCT_CONSTRUCTOR)
void main() {
  TILE(a, I);
  TILE(b, 3 - I);
  Pair pair = Pair(a, 1, b);
  STORE(0, pair.first);
  STORE(pair.between, pair.second);
}

#elif defined(STRUCT_COPY)
void main() {
  Pair pair;
  pair.between = 1;
  LOAD(pair.first, 0);
  LOAD(pair.second, 1);
  Pair copy = pair;
  LOAD(pair.first, 2);
  STORE(0, copy.first);
  STORE(copy.between, copy.second);
  STORE(2, pair.first);
  STORE(3, pair.second);
}

#elif defined(STRUCT_LOOP_SWAP)
void main() {
  TILE(a, 0);
  TILE(b, 1);
  Pair pair = Pair(a, 0, b);
  while (pair.between < I) pair = Pair(pair.second, pair.between + 1, pair.first);
  STORE(0, pair.first);
  STORE(1, pair.second);
}

#elif defined(STRUCT_COMPONENT)
void main() {
  Pair pair;
  LOAD(pair.first, 0);
  LOAD(pair.second, 1);
  SWAP_COMPONENTS(pair.first, pair.second);
  STORE(0, pair.first);
  STORE(1, pair.second);
}
#endif
