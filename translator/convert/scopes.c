#include "scopes.h"

static const struct variable *declared_by(const struct node *statement, const char *name) {
  if (statement->kind == NODE_DECLARATION)
    return equal(statement->variable->name, name) ? statement->variable : NULL;
  if (statement->kind != NODE_LABEL && !equal(statement->name, "declarations")) return NULL;
  EACH(each, statement->kids) {
    const struct variable *found = declared_by(*each, name);
    if (found) return found;
  }
  return NULL;
}

const struct variable *local_named(const char *name, const struct node *at) {
  for (const struct node *node = at; node->parent; node = node->parent) {
    if (node != at && node->kind == NODE_DECLARATION && declared_by(node, name)) return node->variable;
    for (size_t i = node->place; i--;) {
      const struct variable *found = declared_by(kid(node->parent, i), name);
      if (found) return found;
    }
  }
  EACH(parameter, function_around(at)->parameters)
    if (equal((*parameter)->name, name)) return *parameter;
  return NULL;
}

struct stretch scope_stretch(const struct node *declaration) {
  const struct node *scope = declaration->parent;
  while (scope->kind == NODE_LABEL || equal(scope->name, "declarations")) scope = scope->parent;
  const bool is_together = scope->span.source == declaration->anchor.source;
  return is_together
             ? stretch_of((struct span){scope->span.source, declaration->anchor.name, scope->span.end})
             : (struct stretch){0};
}

const char *own_name(const struct node *node) {
  return node->variable ? node->variable->name : node->field ? node->field->name : NULL;
}

bool is_global(const struct node *node) {
  return node->variable && node->variable->storage >= STORAGE_STATIC && !node->variable->is_declared_in_class;
}

bool name_one_thing(const struct node *a, const struct node *b) {
  if (a->field || b->field) return a->field && b->field && equal(a->field->identity, b->field->identity);
  return a->variable == b->variable ||
         (a->variable->storage == STORAGE_EXTERNAL && b->variable->storage == STORAGE_EXTERNAL &&
          equal(a->variable->identity, b->variable->identity));
}

const struct node *root_of(const struct node *path) {
  while (path->kind == NODE_MEMBER || path->kind == NODE_DEREFERENCE) {
    if (strip(kid(path, 0))->kind == NODE_THIS) return path;
    path = strip(kid(path, 0));
  }
  return path;
}

static bool has_field(const struct record *record, const char *name) {
  if (!record) return false;
  EACH(field, record->fields)
    if (equal((*field)->name, name)) return true;
  return record->base_count > 0;
}

static bool is_declared_by(const struct node *global, const struct node *at) {
  const nodes named = nodes_named(own_name(global));
  bool is_seen = false;
  EACH(each, named) {
    if ((*each)->kind != NODE_DECLARATION || !is_global(*each)) continue;
    if (!name_one_thing(*each, global)) return false;
    is_seen |= file_of((*each)->anchor.source) != file_of(at->anchor.source)
                   ? global->variable->storage == STORAGE_EXTERNAL
                   : (*each)->anchor.name < at->anchor.name;
  }
  return is_seen;
}

bool means_the_same_at(const struct node *path, const struct node *at) {
  const struct node *root = root_of(path);
  const struct variable *local = local_named(own_name(root), at);
  if (root->field) return !local;
  if (!is_global(root)) return local == root->variable;
  return !local && !has_field(function_around(at)->member_of, own_name(root)) && is_declared_by(root, at);
}

bool is_in_tree(nodes named, struct stretch token) {
  EACH(each, named) {
    const struct stretch own = name_token((*each)->anchor);
    if (own.file == token.file && own.first == token.first) return true;
  }
  return false;
}
