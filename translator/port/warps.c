// Device code from when the threads of a warp always ran in step.
#include "passes.h"

static const struct {
  const char *names;
  size_t fewest_arguments, most_arguments;
} unsynced[] = {
    {"__any __all __ballot", 1, 1},
    {"__shfl __shfl_up __shfl_down __shfl_xor", 2, 3},
};

static const char plain_headers[] = "<std* <math.h> <string.h> <assert.h> <time.h> <cuda*";

// The old forms took whichever threads were active. A full mask would hang in a branch that some skip.
static void add_mask(struct draft *draft, const struct token *name, const char *current) {
  draft_replace(draft, name->begin, name->end, current);
  draft_insert(draft, name[1].end, "__activemask(), ");
  draft_note(draft, name->begin,
             format("%s is now %s among the active threads; give the mask if all must take part", name->text,
                    current));
}

// __shfl(v, lane)  ->  __shfl_sync(__activemask(), v, lane)
static void port_intrinsic(struct draft *draft, tokens all, const struct token *name) {
  for (size_t i = 0; i < COUNT_OF(unsynced); i++) {
    if (!is_among(name->text, unsynced[i].names) || tokens_define(all, name->text)) continue;
    const size_t count = token_count_arguments(name + 1);
    if (count < unsynced[i].fewest_arguments || count > unsynced[i].most_arguments) continue;
    add_mask(draft, name, format("%s_sync", name->text));
  }
}

// Libraries have functions of these names too, so the file must take nothing from one.
static bool is_short_intrinsic(tokens all, const struct token *name) {
  if (!is_among(name->text, "any all syncthreads") || token_is(name - 1, "::")) return false;
  if (token_is_name(name - 1) && !is_among(name[-1].text, "return else")) return false;
  EACH(token, all)
    if (token->is_header && !is_sdk_include(token) && !is_among(token->text, plain_headers)) return false;
  return tokens_mention(all, "__global__") && !tokens_mention(all, "using") &&
         !tokens_define(all, name->text);
}

// any(p)  ->  __any_sync(__activemask(), p)
static void port_short_intrinsic(struct draft *draft, const struct token *name) {
  if (token_is(name, "syncthreads")) {
    draft_insert(draft, name->begin, "__");
    draft_note(draft, name->begin, "syncthreads is now __syncthreads");
  } else if (token_count_arguments(name + 1) == 1) {
    add_mask(draft, name, format("__%s_sync", name->text));
  }
}

static bool is_branch_for_one_warp(const struct token *at) {
  return token_is(at, "if") && token_is(at + 1, "(") && token_is(token_partner(at + 1) - 2, "<") &&
         is_among(token_partner(at + 1)[-1].text, "32 warpSize WARP_SIZE") &&
         token_is(token_partner(at + 1) + 1, "{");
}

// The steps of a reduction, as in s[tid + 2] and s[tid + 1], with no barrier.
static bool reads_neighbours_unsynced(const struct token *brace) {
  const struct token *end = token_partner(brace);
  int steps = 0;
  for (const struct token *at = brace; at < end; at++) {
    if (is_among(at->text, "__syncwarp __syncthreads sync")) return false;
    steps += token_is(at, "+") && is_among(at[1].text, "1 2 4 8 16") && token_is(at + 2, "]");
  }
  return steps >= 3;
}

void port_warps(struct draft *draft, tokens all) {
  const bool has_shared_memory = tokens_mention(all, "__shared__ __syncthreads");
  EACH(token, all) {
    const bool is_call = token_is(token + 1, "(") && !token_is_member(token);
    if (is_call && starts_with(token->text, "__")) port_intrinsic(draft, all, token);
    if (is_call && is_short_intrinsic(all, token)) port_short_intrinsic(draft, token);
    if (has_shared_memory && is_branch_for_one_warp(token) &&
        reads_neighbours_unsynced(token_partner(token + 1) + 1))
      draft_note(draft, token->begin,
                 "this counts on a warp running in step, which no GPU promises now; put __syncwarp() "
                 "between each read and write");
  }
}
