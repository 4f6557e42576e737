// The passes that port_file runs. Each looks for what only old code has.
#ifndef ADSM_PASSES_H
#define ADSM_PASSES_H

#include "draft.h"
#include "tokens.h"

// Stand-ins for what the toolkit itself has lost.
#define PROPERTIES_HEADER "removed_properties.h"
#define TEXTURES_HEADER "removed_textures.h"

void port_calls(struct draft *draft, tokens all);
void port_warps(struct draft *draft, tokens all);
void port_includes(struct draft *draft, tokens all);
void port_properties(struct draft *draft, tokens all);
void port_textures(struct draft *draft, tokens all);

// includes.c: makes sure that a stand-in is included ahead of `use`.
void include_helper(struct draft *draft, tokens all, const char *name, const struct token *use);
bool is_replaced_header(const char *name);
bool is_sdk_include(const struct token *header);

void port_makefile(struct draft *draft);

#endif
