#include "affine.h"

#include <string.h>

#include "../analyse/analyse.h"
#include "print.h"

enum { MAX_TERMS = 12, MAX_DEFINITIONS = 8 };

struct scale {
  bool is_negative;
  size_t factor_count;
  const char *product; // as adsmIndex values, so that nothing wraps around
  const char *only_factor;
};

// sizeof(unit) * scale * (a counter, or 1)
struct term {
  const char *unit;
  struct scale scale;
  const struct loop *counted;
};

struct form {
  const struct loop *loop; // that the acquire goes ahead of
  const struct node *access;
  LIST(struct term) terms;
  const char *array; // the last pointer that was indexed
  bool may_trap, is_widened;
  unsigned definitions_followed;
};

static struct scale times(struct scale scale, const char *factor) {
  const char *converted = format("(adsmIndex)(%s)", factor);
  scale.product = scale.factor_count++ ? format("%s * %s", scale.product, converted) : converted;
  scale.only_factor = factor;
  return scale;
}

static struct scale negated(struct scale scale, bool really) {
  scale.is_negative ^= really;
  return scale;
}

static const char *scale_text(struct scale scale) {
  if (!scale.factor_count) return scale.is_negative ? "-1" : "1";
  if (scale.factor_count == 1 && !scale.is_negative) return as_macro_argument(scale.only_factor);
  return format("%s%s", scale.is_negative ? "-" : "", scale.product);
}

static const char *fixed_text(struct form *form, const struct node *node) {
  return loop_keeps(form->loop, node, &form->may_trap) ? print_checked(node) : NULL;
}

static const struct node *definition_of(struct form *form, const struct node *node) {
  if (node->kind != NODE_VARIABLE || ++form->definitions_followed > MAX_DEFINITIONS) return NULL;
  return loop_definition(form->loop, node->variable);
}

// The loop within the acquire that counts with the variable where it is mentioned. That may be in a
// definition outside some of the access's loops, whose counters are not yet running there.
static const struct loop *loop_counting(const struct form *form, const struct node *mention) {
  for (const struct node *node = loop_around(mention);; node = loop_around(node)) {
    const struct loop *loop = loop_of(form->loop->program, node);
    if (loop->counting.counter == mention->variable)
      return node_is_within(mention, last_kid(node)) ? loop : NULL;
    if (node == form->loop->node) return NULL;
  }
}

static bool add_index(struct form *form, const struct node *index, const char *unit, struct scale scale);

static bool add_product(struct form *form, const struct node *product, const char *unit, struct scale scale) {
  if (equal(product->name, "<<")) {
    const struct node *shift = kid(product, 1);
    return shift->has_value && shift->value >= 0 && shift->value < 31 &&
           add_index(form, kid(product, 0), unit, times(scale, format("%lld", 1LL << shift->value)));
  }
  for (size_t side = 0; side < 2; side++) {
    const char *factor = fixed_text(form, kid(product, side));
    if (factor) return add_index(form, kid(product, !side), unit, times(scale, factor));
  }
  return false;
}

static bool add_variable(struct form *form, const struct node *index, const char *unit, struct scale scale) {
  const struct loop *counted = loop_counting(form, index);
  if (counted) PUSH(form->terms, (struct term){unit, scale, counted});
  const struct node *definition = counted ? NULL : definition_of(form, index);
  return counted || (definition && add_index(form, definition, unit, scale));
}

static bool add_index(struct form *form, const struct node *index, const char *unit, struct scale scale) {
  if (index->type->kind != TYPE_INTEGER || form->terms.count == MAX_TERMS) return false;
  const char *fixed = fixed_text(form, index);
  if (fixed && !equal(fixed, "0")) PUSH(form->terms, (struct term){unit, times(scale, fixed), NULL});
  if (fixed) return true;
  // A narrower type would wrap around inside an ordinary array.
  if (index->type->size < (long long)sizeof(int)) return false;
  switch (index->kind) {
  case NODE_PARENTHESES:
  case NODE_CONVERSION:
  case NODE_CAST: return add_index(form, last_kid(index), unit, scale);
  case NODE_VARIABLE: return add_variable(form, index, unit, scale);
  case NODE_UNARY:
    return is_among(index->name, "+ -") &&
           add_index(form, kid(index, 0), unit, negated(scale, equal(index->name, "-")));
  case NODE_BINARY:
    if (is_among(index->name, "* <<")) return add_product(form, index, unit, scale);
    return is_among(index->name, "+ -") && add_index(form, kid(index, 0), unit, scale) &&
           add_index(form, kid(index, 1), unit, negated(scale, equal(index->name, "-")));
  default: return false;
  }
}

// These two return the text of the origin: the place with every moving index at 0.
static const char *origin_of_place(struct form *form, const struct node *place);

static bool keeps_target(const struct node *conversion) {
  const struct type *from = kid(conversion, 0)->type->target, *to = conversion->type->target;
  return from && to && from->kind == to->kind && from->size == to->size && from->record == to->record;
}

static const char *origin_of_target(struct form *form, const struct node *pointer) {
  while (pointer->kind == NODE_PARENTHESES || (pointer->kind == NODE_CONVERSION && keeps_target(pointer)))
    pointer = kid(pointer, 0);
  if (pointer->kind == NODE_CONVERSION) return NULL;
  if (pointer->kind == NODE_BINARY && pointer->type->kind == TYPE_POINTER) {
    const size_t side = kid(pointer, 0)->type->kind != TYPE_POINTER;
    const char *origin = origin_of_target(form, kid(pointer, side));
    const struct scale sign = {.is_negative = equal(pointer->name, "-")};
    return origin && add_index(form, kid(pointer, !side), origin, sign) ? origin : NULL;
  }
  if (pointer->kind == NODE_ADDRESS) return origin_of_place(form, kid(pointer, 0));
  const char *text = pointer->kind == NODE_THIS          ? "this"
                     : pointer->type->kind == TYPE_ARRAY ? origin_of_place(form, pointer)
                                                         : fixed_text(form, pointer);
  const struct node *definition = text ? NULL : definition_of(form, pointer);
  if (text) form->array = text;
  return text ? format("%s[0]", as_operand(text)) : definition ? origin_of_target(form, definition) : NULL;
}

static const char *origin_of_member(struct form *form, const struct node *member) {
  const struct node *base = kid(member, 0);
  if (member->is_alias || (!member->is_arrow && base->kind == NODE_CONVERSION &&
                           kid(base, 0)->type->record != base->type->record))
    return NULL;
  const char *whole = member->is_arrow ? origin_of_target(form, base) : origin_of_place(form, base);
  if (!whole || (member->has_no_address && member != form->access)) return NULL;
  form->is_widened |= member->has_no_address;
  // The name may be one that a derived class hides.
  const bool is_qualified =
      member->span.source &&
      equal(
          source_token_text(member->span.source, source_token_at(member->span.source, member->span.end) - 2),
          "::");
  return is_qualified ? NULL : member->has_no_address ? whole : format("%s.%s", whole, member->name);
}

static const char *origin_of_place(struct form *form, const struct node *place) {
  place = strip(place);
  switch (place->kind) {
  case NODE_MEMBER: return origin_of_member(form, place);
  case NODE_DEREFERENCE: return origin_of_target(form, kid(place, 0));
  case NODE_SUBSCRIPT: {
    const char *origin = place->has_no_address ? NULL : origin_of_target(form, kid(place, 0));
    return origin && add_index(form, kid(place, 1), origin, (struct scale){0}) ? origin : NULL;
  }
  case NODE_VARIABLE:
    EACH(declaration, form->loop->declarations)
      if ((*declaration)->variable == place->variable) return NULL;
    return span_text(place->span);
  default: return NULL;
  }
}

// The value after the conversion that the loop applies to it, where that could change it.
static const char *converted_text(struct form *form, const struct node *node, const struct type *to) {
  const struct type *from = strip(node)->type;
  const char *text = fixed_text(form, node);
  const bool is_small = strip(node)->has_value && strip(node)->value >= 0 && strip(node)->value <= INT32_MAX;
  const bool fits = from->kind == TYPE_INTEGER && from->spelling && from->size <= to->size &&
                    (from->is_unsigned == to->is_unsigned || (from->is_unsigned && from->size < to->size));
  return !text || is_small || fits ? text : format("(%s)(%s)", to->spelling, text);
}

static const char *plus_one(const char *text, bool really) {
  return really ? format("%s + 1.0", as_operand(text)) : text;
}

// "from, to" for the values of a loop's counter.
static const char *bounds_of(struct form *form, const struct loop *loop) {
  const struct counting counting = loop->counting;
  const bool may_trap = form->may_trap;
  const char *start = converted_text(form, counting.start, counting.counter->type);
  const char *bound = converted_text(form, counting.bound, counting.bound->type);
  // The outermost loop evaluates these itself, whatever happens.
  if (loop == form->loop && strip(kid(loop->node, 1))->kind == NODE_BINARY) form->may_trap = may_trap;
  if (!start || !bound) return NULL;
  const bool counts_up = counting.step > 0;
  const char *from = counts_up ? start : plus_one(bound, !counting.includes_bound);
  const char *to = counts_up ? plus_one(bound, counting.includes_bound) : plus_one(start, true);
  return format("%s, %s", as_macro_argument(from), as_macro_argument(to));
}

// Finds the loops, outermost first, that must each run at least once for the access to happen. Returns
// false if anything else has a say in it.
typedef LIST(const struct loop *) loops;
static bool find_conditions(const struct form *form, const struct node *node, loops *conditions) {
  if (node == form->loop->node) return !form->loop->jumps && !(form->loop->effects & EFFECT_LEAVES);
  if (!runs_whenever_parent_does(node) || !find_conditions(form, node->parent, conditions)) return false;
  if (node->parent->kind != NODE_FOR || node != last_kid(node->parent)) return true;
  const struct loop *loop = loop_of(form->loop->program, node->parent);
  PUSH(*conditions, loop);
  return loop->counting.counter && loop->counting.is_exact;
}

static bool add_guard(struct form *form, const loops *conditions, struct range *range) {
  struct text guard = {0};
  EACH(loop, *conditions) {
    const char *bounds = bounds_of(form, *loop);
    if (!bounds) return false;
    text_print(&guard, "%sADSM_RUNS(%s)", guard.size ? " && " : "", bounds);
  }
  range->guard = guard.bytes;
  return true;
}

// Each loop around the access must move it, by one term, or the axes describe more than is touched.
static bool each_is_one_axis(const struct form *form, const loops *conditions) {
  EACH(loop, *conditions) {
    size_t uses = 0;
    EACH(term, form->terms) uses += term->counted == *loop;
    if (uses != 1) return false;
  }
  return true;
}

// Returns whether just one term moves with the loop's own counter.
static bool put_own_axis_first(struct form *form) {
  size_t count = 0;
  EACH(term, form->terms) {
    if (term->counted != form->loop) continue;
    const struct term own = *term;
    memmove(form->terms.items + 1, form->terms.items, (size_t)(term - form->terms.items) * sizeof own);
    form->terms.items[0] = own;
    count++;
  }
  return count == 1;
}

static bool write_arguments(struct form *form, const char *origin, struct range *range) {
  struct text arguments = {0};
  text_put(&arguments, as_macro_argument(origin));
  if (!form->terms.count) {
    *range = (struct range){.array = format("&%s", as_macro_argument(origin)), .arguments = "0, 1"};
    return true;
  }
  EACH(term, form->terms) {
    const char *unit = as_macro_argument(term->unit), *scale = scale_text(term->scale);
    const char *bounds = term->counted ? bounds_of(form, term->counted) : "";
    if (!bounds) return false;
    const long long step =
        term->counted && term->counted->counting.step > 0 ? term->counted->counting.step : 1;
    if (term->counted && form->terms.count == 1 && equal(scale, "1") && step == 1 &&
        equal(origin, format("%s[0]", as_operand(form->array))) && equal(origin, term->unit)) {
      *range = (struct range){.array = as_macro_argument(form->array), .arguments = bounds};
      return true;
    }
    text_put(&arguments, term->counted ? format(", ADSM_AXIS(%s, %s, %s, %lld)", unit, scale, bounds, step)
                                       : format(", ADSM_SHIFT(%s, %s)", unit, scale));
  }
  *range = (struct range){.arguments = arguments.bytes};
  return true;
}

const char *affine_range(const struct loop *loop, const struct node *access, struct range *range) {
  struct form form = {.loop = loop, .access = access, .array = ""};
  const char *origin = origin_of_place(&form, access);
  if (!origin) return "its address is not a fixed pointer plus multiples of loop counters";
  const bool follows_counter = put_own_axis_first(&form);
  if (!write_arguments(&form, origin, range)) return "a loop's bounds may change while it runs";
  loops conditions = {0};
  const bool is_certain = find_conditions(&form, access, &conditions);
  if (form.may_trap && !(is_certain && add_guard(&form, &conditions, range)))
    return "finding its address takes a load or division that the loop may never reach";
  range->follows_counter = follows_counter;
  range->is_complete = is_certain && !form.is_widened && each_is_one_axis(&form, &conditions);
  return NULL;
}

const char *affine_guard(const struct loop *loop, const struct node *node) {
  struct form form = {.loop = loop, .access = node};
  struct range range = {0};
  loops conditions = {0};
  if (!find_conditions(&form, node, &conditions) || !add_guard(&form, &conditions, &range)) return NULL;
  return range.guard ? range.guard : "";
}
