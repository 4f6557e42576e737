// What adsmcc adds to a link depends on its inputs, which only the linker knows for sure. So the first link
// goes by the command line, and a second follows where the linker's own account calls for other additions.
#include "link.h"

#include <stdio.h>

#include "certificate.h"
#include "emulate.h"
#include "hints/hints.h"
#include "host_call.h"
#include "inputs.h"
#include "mpi_binding.h"
#include "scratch.h"
#include "system.h"
#include "toolchain.h"

struct plan {
  const char *certificate; // as C
  bool has_company;        // other modules of adsmcc's may be loaded beside this one
  bool wraps_free;
  struct mpi_binding mpi;
};

// Untranslated code has no hooks, and CUDA cannot free what the runtime allocated.
static const char free_stand_in[] =
    "int __real_cudaFree(void *), adsmFree(void *);\n"
    "_Bool adsmInternal_memory_is_shared(const void *);\n"
    "__attribute__((visibility(\"protected\"))) int __wrap_cudaFree(void *at) {\n"
    "  return adsmInternal_memory_is_shared(at) ? adsmFree(at) : __real_cudaFree(at);\n"
    "}\n";

// Without it the facts would be lost, or go to whatever copy some library happens to export.
static const char runtime_reference[] =
    "extern const char adsmInternal_gate[];\n"
    "__attribute__((used)) static const char *const gate = adsmInternal_gate;\n";

static struct plan plan_for(const struct command *command, inputs all) {
  const bool is_library = command_find(command, ROLE_SHARED) != NULL;
  struct plan plan = {.has_company = is_library};
  bool allocates = false;
  EACH(input, all) {
    plan.has_company |=
        (input->is_shared && input->is_translated) || input_refers_to(input, "dlopen adsmHook_dlopen");
    plan.wraps_free |= !input->is_translated && !input->is_shared && input_refers_to(input, "cudaFree");
    allocates |= input_refers_to(input, "adsmMalloc adsmHook_cudaMallocManaged");
  }
  plan.wraps_free &= allocates || plan.has_company;
  plan.mpi = mpi_bind(command, &all);
  strings facts = {0};
  add_list(&facts, plan.mpi.facts);
  add_list(&facts, certify(&all, is_library, plan.has_company));
  plan.certificate =
      format("#include <adsm/unit.h>\n%s\n"
             "__attribute__((visibility(\"hidden\"))) const char adsmInternal_certificate = 1;\n%s%s",
             translator_unit(&facts), plan.has_company && find_toolkit(command) ? runtime_reference : "",
             plan.wraps_free ? free_stand_in : "");
  return plan;
}

static bool is_same(const struct plan *a, const struct plan *b) {
  return equal(a->certificate, b->certificate) && a->has_company == b->has_company &&
         a->mpi.object == b->mpi.object;
}

static const char *compile_certificate(const struct command *command, const struct plan *plan) {
  const char *stem = format("%s/" OUR_SOURCE_PREFIX "link-certificate", scratch_folder());
  const char *source = format("%s.c", stem), *object = format("%s.o", stem);
  struct text text = {0};
  strings words = {0};
  text_put(&text, plan->certificate);
  file_write(source, text);
  ADD(words, c_compiler(command), "-x", "c", "-w", "-fPIC", "-I", our_file("include"), "-c", source, "-o",
      object);
  run_or_fail(words);
  return object;
}

static bool is_emulated_library(const struct argument *argument) {
  const bool is_library =
      argument->role == ROLE_LIBRARY && is_among(argument->value, "cuda cudart cudart_static cudadevrt");
  const bool is_file = argument->role == ROLE_OTHER_FILE &&
                       is_among(base_name(argument->value), "libcuda.so* libcudart* libcudadevrt*");
  return is_library || is_file || argument->role == ROLE_CUDA_RUNTIME ||
         argument->role == ROLE_DEVICE_RUNTIME;
}

// CMake repeats what it saw in a trial link, and this link may need the emulator's other form.
static bool is_our_emulator(const struct argument *argument) {
  return argument->role == ROLE_OTHER_FILE &&
         is_among(base_name(argument->value), "libadsm-emu.a libadsm-emu.so");
}

static void add_users_arguments(strings *words, const struct command *command, strings objects) {
  const role_set dropped = ROLES(ROLE_LANGUAGE) | DEPENDENCY_ROLES | RUN_ROLES;
  size_t next = 0;
  EACH(argument, command->arguments) {
    const bool keeps_language =
        argument->role == ROLE_OTHER_FILE && argument->language_name && !command->is_nvcc;
    if (argument->role == ROLE_SOURCE)
      PUSH(*words, objects.items[next++]);
    else if (keeps_language)
      ADD(*words, "-x", argument->language_name, argument->value, "-x", "none");
    else if (!(ROLES(argument->role) & dropped) &&
             !(command->emulates && (is_emulated_library(argument) || is_our_emulator(argument))))
      add_list(words, argument->words);
  }
}

// A link that would lack CUDA's runtime gets that too, since the hooks call it. One that the user named comes
// first. Modules that meet in a process must share one emulated device.
static void add_libraries(strings *words, const struct command *command, const struct plan *plan) {
  const char *libraries = find_toolkit_libraries(command),
             *chosen = command_value(command, ROLE_CUDA_RUNTIME);
  const bool lacks_runtime = !command->is_nvcc || (chosen && equal(chosen, "none"));
  PUSH(*words, our_file("lib/libadsm.a"));
  if (command->emulates)
    PUSH(*words, our_file(plan->has_company ? "lib/adsm/libadsm-emu.so" : "lib/libadsm-emu.a"));
  if (command->emulates && command->is_nvcc) ADD(*words, "-cudart", "none", "-cudadevrt", "none", "-nodlink");
  if (!command->emulates && lacks_runtime && libraries)
    ADD(*words, format("-L%s", libraries), "-lcudart_static");
  ADD(*words, "-lpthread", "-ldl", "-lrt", command->emulates ? "-lm" : NULL);
}

static strings link_line(const struct command *command, strings objects, const struct plan *plan) {
  strings words = compiler_of(command);
  // Ahead of the user's -lmpi, which must serve it too.
  ADD(words, plan->mpi.object);
  EACH(name, plan->mpi.names) ADD(words, "-Xlinker", format("--wrap=%s", *name));
  add_users_arguments(&words, command, objects);
  PUSH(words, compile_certificate(command, plan));
  if (plan->wraps_free) ADD(words, "-Xlinker", "--wrap=cudaFree");
  add_libraries(&words, command, plan);
  return words;
}

// The user has seen what the tools have to say, unless they now fail.
static int link_again(const struct command *command, strings words) {
  struct text output = {0}, errors = {0};
  if (command_find(command, ROLE_RUN)) {
    add_list(&words, command_words(command, ~RUN_ROLES));
    return run_tool((struct run){.words = words});
  }
  const int status = run_tool((struct run){.words = words, .output = &output, .errors = &errors});
  if (status) fputs(text_string(&errors), stderr);
  return status;
}

int link_objects(const struct command *command, strings objects) {
  if (command_find(command, ROLE_ARCHIVE)) {
    strings words = compiler_of(command);
    add_users_arguments(&words, command, objects);
    const int status = hints_run(command, (struct run){.words = words});
    return status || !command->emulates ? status : emulate_device_link(command);
  }
  const struct plan first = plan_for(command, inputs_named(command, objects));
  struct text trace = {0};
  struct run run = {.words = link_line(command, objects, &first), .output = &trace};
  ADD(run.words, "-Xlinker", "-t", "-Xlinker", "-t");
  const int status = hints_run_link(command, run, objects);
  if (inputs_trace_has_more(text_string(&trace))) fputs(text_string(&trace), stdout);
  if (status || inputs_include_stream(command)) return status;

  const struct plan second = plan_for(command, inputs_traced(command, objects, text_string(&trace)));
  if (is_same(&first, &second) && !command_find(command, ROLE_RUN)) return 0;
  return link_again(command, link_line(command, objects, &second));
}
