// texture<float, 2> image;  ->  static __constant__ texture<float, 2> image;
// The stand-in's class keeps a texture object in that variable, so binding and fetching stay as written.
#include <string.h>

#include "passes.h"

static const struct token *after_template_arguments(const struct token *opening) {
  const struct token *at = opening;
  for (int depth = 0; *at->text && !token_is(at, ";"); at++) {
    depth += token_is(at, "<") - token_is(at, ">");
    if (!depth) return at + 1;
  }
  return at;
}

static bool is_reference_type(const struct token *at) {
  return is_among(at->text, "texture surface") && token_is(at + 1, "<") && !token_is_member(at);
}

static bool declares_variables(const struct token *type) {
  const struct token *at = after_template_arguments(type + 1);
  while (token_is_name(at) && token_is(at + 1, ",")) at += 2;
  return token_is_name(at) && token_is(at + 1, ";");
}

static void port_declaration(struct draft *draft, const struct token *type) {
  if (token_is(type - 1, "__constant__")) return;
  if (is_among(type[-1].text, "extern typedef")) {
    draft_leave_to_author(draft, type->begin,
                          format("%s references are gone, and one with %s cannot be ported; pass a %s object",
                                 type->text, type[-1].text, type->text));
    return;
  }
  draft_insert(draft, type->begin, token_is(type - 1, "static") ? "__constant__ " : "static __constant__ ");
  draft_note(draft, type->begin, format("this %s reference now holds a %s object", type->text, type->text));
}

static bool opens_inner_scope(const struct token *brace) {
  return token_is(brace, "{") && !token_is(brace - 1, "namespace") &&
         !is_among(brace[-2].text, "namespace extern");
}

static bool may_have_references(const struct draft *draft, tokens all) {
  return !tokens_define(all, "texture") && !tokens_define(all, "surface") &&
         (strstr(base_name(draft->path), ".cu") ||
          tokens_mention(all, "cudaReadMode* __global__ __device__"));
}

static void report_driver_references(struct draft *draft, tokens all) {
  EACH(token, all)
    if (is_among(token->text, "cuModuleGetTexRef cuModuleGetSurfRef") && token_is(token + 1, "(") &&
        token_is(token + 2, "&"))
      draft_leave_to_author(draft, token->begin,
                            "a module has no texture or surface references now; pass its kernel an object");
}

void port_textures(struct draft *draft, tokens all) {
  report_driver_references(draft, all);
  if (!may_have_references(draft, all)) return;
  const struct token *first = NULL;
  for (const struct token *at = all.items; *at->text; at++) {
    if (!at->directive && opens_inner_scope(at)) at = token_partner(at);
    if (!is_reference_type(at) || !declares_variables(at)) continue;
    if (!first) include_helper(draft, all, TEXTURES_HEADER, first = at);
    port_declaration(draft, at);
  }
}
