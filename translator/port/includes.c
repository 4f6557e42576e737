// #include <cutil_inline.h>  ->  #include "../../adsm-sdk/cutil_inline.h"
// A path from the file itself works whatever builds it, and never finds the SDK's own header first.
#include <string.h>

#include "passes.h"

static const char sdk_headers[] =
    "cutil.h cutil_inline.h cutil_inline_runtime.h cutil_inline_drvapi.h cutil_inline_bankchecker.h "
    "cutil_math.h shrUtils.h shrQATest.h";

static const char sdk_words[] =
    "__global__ __device__ CUDA_SAFE_CALL* CU_SAFE_CALL* CUT_* CUTBoolean CUTTrue "
    "CUTFalse cutCreateTimer cutStartTimer cutCheckCmdLineFlag cutGetCmdLine* "
    "cutCompare* cutFindFilePath cutLoadP* cutSaveP* cutReadFile* cutWriteFile* "
    "<cuda* \"cuda*";

static const char block_macros[] =
    "CUDA_SAFE_* CU_SAFE_* CUFFT_SAFE_CALL CUT_SAFE_* CUT_CHECK_ERROR CUT_CONDITION "
    "CUT_DEVICE_* CUT_EXIT CUDA_CHECK_CTX_LOST";

bool is_replaced_header(const char *name) { return is_among(name, sdk_headers); }

static const char *path_in(const struct token *header) {
  return copy_of(header->text + 1, strlen(header->text) - 2);
}

bool is_sdk_include(const struct token *header) { return is_replaced_header(base_name(path_in(header))); }

static bool is_stand_in(const struct token *header) {
  return ends_with(format("/%s", path_in(header)),
                   format("/" PORT_HELPERS "/%s", base_name(path_in(header))));
}

// Other projects have a "cutil.h" of their own.
static bool names_sdk_header(const struct draft *draft, tokens all, const struct token *header) {
  const char *name = base_name(path_in(header));
  if (!equal(name, "cutil.h")) return is_replaced_header(name);
  return token_is(header, "<cutil.h>") || strstr(base_name(draft->path), ".cu") ||
         tokens_mention(all, sdk_words);
}

static void redirect(struct draft *draft, const struct token *header) {
  const char *name = base_name(path_in(header)), *path = draft_helper_path(draft, name);
  if (is_stand_in(header)) return;
  draft_replace(draft, header->begin, header->end, format("\"%s\"", path));
  draft_note(draft, header->begin, format("%s now comes from " PORT_HELPERS, name));
}

// CUDA_SAFE_CALL(call)  ->  CUDA_SAFE_CALL(call);
// These were blocks, which need no semicolon. The stand-ins are calls.
static void end_statement(struct draft *draft, tokens all, const struct token *name) {
  if (name->directive || !token_is(name + 1, "(") || !is_among(name->text, block_macros)) return;
  const struct token *closing = token_partner(name + 1);
  if (!token_is(closing, ")") || is_among(closing[1].text, "; , )") || tokens_define(all, name->text)) return;
  draft_insert(draft, closing->end, ";");
  draft_note(draft, name->begin, format("%s now needs its semicolon", name->text));
}

// #include <sm_11_atomic_functions.h>  ->  #include <cuda_runtime.h>
static void port_toolkit_header(struct draft *draft, const struct token *header) {
  if (!is_among(path_in(header),
                "sm_11_atomic_functions.h sm_12_atomic_functions.h sm_13_double_functions.h"))
    return;
  draft_replace(draft, header->begin, header->end, "<cuda_runtime.h>");
  draft_note(draft, header->begin, format("%s is now part of cuda_runtime.h", path_in(header)));
}

void port_includes(struct draft *draft, tokens all) {
  bool uses_sdk = false;
  EACH(token, all) {
    if (token->is_header) port_toolkit_header(draft, token);
    if (!token->is_header || !(is_stand_in(token) || names_sdk_header(draft, all, token))) continue;
    redirect(draft, token);
    uses_sdk |= is_sdk_include(token);
  }
  if (!uses_sdk) return;
  EACH(token, all) {
    // Today's samples have a header of this name too, so it takes another to tell.
    if (token->is_header && equal(path_in(token), "multithreading.h")) redirect(draft, token);
    end_statement(draft, all, token);
  }
}

static bool provides(const struct token *header, const char *name) {
  const char *included = base_name(path_in(header));
  return equal(included, name) ||
         (equal(name, PROPERTIES_HEADER) && is_among(included, "cutil_inline.h cutil_inline_runtime.h"));
}

// Ahead of the first #include that always counts, which follows any macro that selects features.
static const char *place_for_include(const struct draft *draft, tokens all, const struct token *use) {
  for (const struct token *at = all.items; at < use && at->directive; at++)
    if (at->is_header && !at->is_conditional) return at->directive;
  if (all.items->is_conditional) return without_byte_order_mark(draft->original.bytes);
  return all.items->directive ? all.items->directive : all.items->begin;
}

void include_helper(struct draft *draft, tokens all, const char *name, const struct token *use) {
  const char *path = draft_helper_path(draft, name), *line_end = strchr(draft->original.bytes, '\n');
  for (const struct token *at = all.items; at < use; at++)
    if (at->is_header && !at->is_conditional && provides(at, name)) return;
  const bool has_returns = line_end && line_end > draft->original.bytes && line_end[-1] == '\r';
  draft_insert(draft, place_for_include(draft, all, use),
               format("#include \"%s\"%s", path, has_returns ? "\r\n" : "\n"));
}
