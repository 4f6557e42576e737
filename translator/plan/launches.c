// States before each launch what the kernel does with its parameters.
//
//   add<<<g, b>>>(c, a, n);  ->  adsmReleaseToDevice(ADSM_WRITES(0, c), ADSM_READS(1, a)), add<<<g, b>>>(c,
//   a, n);
#include "plan.h"

// One launch in the text, which may be of another kernel in each instantiation of a template.
struct launch {
  const struct node *node;
  struct summary summary;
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

// A launch that has no summary cannot say what is polled.
void plan_kernel_mention(struct plan *plan, const struct function *kernel, struct span span) {
  if (kernel->body && summary_of(plan, kernel).polls)
    plan_map_everything(plan, span, format("%s polls memory, and may be launched out of sight", kernel->name),
                        "launch it with <<<>>> in the file that defines it");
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
  if (!node->span.source || may_launch_first(node->configuration)) {
    if (node->function) plan_kernel_mention(plan, node->function, node->span);
    summary = (struct summary){.writes = ANY_OBJECT,
                               .why_open = "its configuration calls a function that may launch"};
  }
  if (!node->span.source) return;
  const size_t key[] = {(size_t)node->span.source, node->span.begin, node->span.end};
  void **slot = map_slot(&plan->launches, key, sizeof key);
  if (!*slot) {
    *slot = NEW(struct launch);
    PUSH(plan->launch_list, *slot);
  }
  struct launch *launch = *slot;
  launch->node = node;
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
  if (launch->summary.why_open)
    plan_remark(plan, node->span, "%s is open, and may %s any object: %s", name,
                launch->summary.writes & ANY_OBJECT ? "write" : "read", launch->summary.why_open);
  else
    plan_remark(plan, node->span, "%s is closed: %s", name, *uses ? uses : "it touches no shared memory");
  if (launch->summary.polls)
    plan_remark(plan, node->span, "%s polls memory, so what it trades with the host is mapped", name);
}

static bool is_launched(const struct plan *plan, const struct function *kernel) {
  EACH(launch, plan->launch_list)
    if ((*launch)->node->function == kernel) return true;
  return false;
}

void plan_finish_launches(struct plan *plan) {
  EACH(launch, plan->launch_list) finish(plan, *launch);
  EACH(each, plan->program->functions) {
    const struct function *function = *each;
    if (function->is_kernel && function->is_visible && !function->is_inline && !is_launched(plan, function))
      plan_kernel_mention(plan, function, function->body->span);
  }
}
