// States before each launch what the kernel does with its parameters.
//
//   add<<<g, b>>>(c, a, n);  ->  adsmReleaseToDevice(ADSM_WRITES(0, c), ADSM_READS(1, a)), add<<<g, b>>>(c,
//   a, n);
#include <inttypes.h>
#include <string.h>

#include "plan.h"

// One launch in the text, which may be of another kernel in each instantiation of a template.
struct launch {
  const struct node *node;
  struct summary summary;
  bool is_looked_up;
};

static struct summary summary_on_device(const struct program *device, const struct function *kernel) {
  EACH(function, device->functions)
    if ((*function)->is_kernel && equal((*function)->identity, kernel->identity))
      return summarise_kernel(*function);
  return (struct summary){.writes = ANY_OBJECT, .why_open = "the device compiles another version of it"};
}

static struct summary work_out_summary(const struct plan *plan, const struct function *kernel) {
  if (!plan->device_programs.count || !kernel->body) {
    struct summary summary = summarise_kernel(kernel);
    if (plan->device_side_is_unknown)
      summary_merge(&summary,
                    (struct summary){.writes = ANY_OBJECT,
                                     .why_open = "libclang could not parse all of this file's device code"});
    return summary;
  }
  struct summary summary = {0};
  EACH(device, plan->device_programs) summary_merge(&summary, summary_on_device(*device, kernel));
  return summary;
}

static struct summary summary_of(const struct plan *plan, const struct function *kernel) {
  static struct map known;
  struct summary *summary = map_get(&known, (const void *)&kernel, sizeof(const struct function *));
  if (summary) return *summary;
  summary = *map_slot(&known, (const void *)&kernel, sizeof(const struct function *)) = NEW(struct summary);
  return *summary = work_out_summary(plan, kernel);
}

// The summary waits for the configuration to be pushed, and a launch in between would take it.
static bool may_launch_first(const struct node *configuration) {
  EACH_NODE(node, configuration)
    if (node != configuration && node->kind != NODE_DEFAULT_ARGUMENT && hidden_effects(node) & EFFECT_WAITS &&
        !is_access(node))
      return true;
  return false;
}

void plan_launch(struct plan *plan, const struct node *node) {
  struct summary summary = {.writes = ANY_OBJECT, .why_open = "it is launched through a pointer"};
  if (node->function) summary = summary_of(plan, node->function);
  if (!node->span.source) return;
  if (may_launch_first(node->configuration))
    summary = (struct summary){.writes = ANY_OBJECT,
                               .why_open = "its configuration calls a function that may launch"};
  const bool is_looked_up = !node->function || !node->function->body || may_launch_first(node->configuration);
  const size_t key[] = {(size_t)node->span.source, node->span.begin, node->span.end};
  void **slot = map_slot(&plan->launches, key, sizeof key);
  if (!*slot) {
    *slot = NEW(struct launch);
    PUSH(plan->launch_list, *slot);
  }
  struct launch *launch = *slot;
  launch->node = node;
  launch->is_looked_up |= is_looked_up;
  summary_merge(&launch->summary, summary);
  plan->function->is_edited = true;
}

static const char *parameter_name(const struct node *launch, size_t index) {
  const struct function *kernel = launch->function;
  const char *name = kernel && index < kernel->parameters.count ? kernel->parameters.items[index]->name : "";
  return *name ? name : "unnamed";
}

static void add_use(struct text *text, const char *use) {
  text_print(text, "%s%s", text->size ? ", " : "", use);
}

static const char *describe(const struct launch *launch) {
  const struct summary summary = launch->summary;
  struct text uses = {0};
  for (size_t i = 0; i < 63; i++) {
    const uint64_t bit = (uint64_t)1 << i;
    const char *macro = summary.writes & bit ? "ADSM_WRITES" : summary.reads & bit ? "ADSM_READS" : NULL;
    if (macro) add_use(&uses, format("%s(%zu, %s)", macro, i, parameter_name(launch->node, i)));
    if (summary.polls & bit)
      add_use(&uses, format("ADSM_POLLS(%zu, %s)", i, parameter_name(launch->node, i)));
  }
  if ((summary.reads | summary.writes) & ANY_OBJECT)
    add_use(&uses, summary.writes & ANY_OBJECT ? "ADSM_WRITES_ANY" : "ADSM_READS_ANY");
  if (summary.polls & ANY_OBJECT) add_use(&uses, "ADSM_POLLS(ADSM_ANY_PARAMETER, any)");
  return text_string(&uses);
}

static void finish(struct plan *plan, const struct launch *launch) {
  const struct node *node = launch->node, *context = context_of(node, NULL);
  const char *name = node->function ? node->function->name : "the kernel", *uses = describe(launch);
  const bool stands_alone = is_statement(context) && node->parent->kind != NODE_CAST;
  edit_wrap(node->span, LAYER_EXPRESSION,
            format("%sadsmReleaseToDevice(%s), ", stands_alone ? "" : "(", uses), stands_alone ? "" : ")");
  if (launch->is_looked_up)
    plan_remark(plan, node->span,
                "%s is looked up when it is launched, and is open unless a translated file defines it: %s",
                name, launch->summary.why_open);
  else if (launch->summary.why_open)
    plan_remark(plan, node->span, "%s is open, and may %s any object: %s", name,
                launch->summary.writes & ANY_OBJECT ? "write" : "read", launch->summary.why_open);
  else
    plan_remark(plan, node->span, "%s is closed: %s", name, *uses ? uses : "it touches no shared memory");
  if (launch->summary.polls)
    plan_remark(plan, node->span, "%s polls memory, so what it trades with the host is mapped", name);
}

// On the host's side, clang gives a kernel the name of its stub.
static const char *device_symbol(const struct function *kernel) {
  static const char stub[] = "__device_stub__";
  const char *symbol = kernel->symbol, *name = kernel->name;
  const char *stubbed = format("%zu%s%s", strlen(stub) + strlen(name), stub, name),
             *at = strstr(symbol, stubbed);
  if (!at) return symbol + (starts_with(symbol, stub) ? strlen(stub) : 0);
  return format("%.*s%zu%s%s", (int)(at - symbol), symbol, strlen(name), name, at + strlen(stubbed));
}

// For the launches that state nothing, in this file or another.
static void declare(struct plan *plan, const struct function *kernel) {
  const struct summary summary = summary_of(plan, kernel);
  plan_fact(plan, "kernel %s %s %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %d %s", device_symbol(kernel),
            kernel->name, summary.reads, summary.writes, summary.polls, summary.updates, summary.waits,
            kernel->body ? span_site(kernel->body->span) : kernel->header);
}

void plan_finish_launches(struct plan *plan) {
  EACH(launch, plan->launch_list) finish(plan, *launch);
  plan_fact(plan, "lists kernels");
  EACH(function, plan->program->functions)
    if ((*function)->is_kernel) declare(plan, *function);
  EACH(kernel, plan->program->library_kernels) declare(plan, *kernel);
}
