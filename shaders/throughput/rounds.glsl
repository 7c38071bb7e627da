// The same loop runs in two rounds, on operands from memory. The first round makes the result. The operands of the
// second leave it as it is, however many turns the agent asks for. No compiler can tell the rounds apart.
layout(push_constant) uniform Parameters {
  uint timed_turns;
  uint timed_turns_again;  // So that no compiler can prove MADE_ALL_TURNS.
  uint checked_turns;
  uint rounds;
};

#define EACH_ROUND uint turns_made = 0; MAIN_LOOP for (uint pass = 0; pass < rounds; ++pass)
#define EACH_TURN MAIN_LOOP for (uint left = pass == 0 ? checked_turns : timed_turns; left != 0; --left, ++turns_made)
// A shader whose loop was cut short stores nothing.
#define MADE_ALL_TURNS (turns_made == checked_turns + timed_turns_again)
#define EACH(i, count) [[unroll]] for (uint i = 0; i < count; ++i)
