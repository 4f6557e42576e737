# make lint checks everything; make format mends the layout.
files_like = $(shell find runtime translator nvcc-wrap tests samples $(1))
FORMATTED := $(call files_like,-name '*.[ch]' -o -name '*.cu' -o -name '*.cpp')
SCRIPTS := .ci/run .ci/packages $(call files_like,-name '*.bats' -o -name '*.bash' -o -type f -perm -u+x)
TIDIED := $(addprefix tidy/,$(call files_like,-name '*.c'))

.PHONY: lint lint-tools lint-format lint-scripts lint-manuals format $(TIDIED)
lint: lint-format lint-scripts lint-manuals $(TIDIED)

lint-tools: tools
	$(call needs,lint)

lint-format: lint-tools
	clang-format-22 --dry-run --Werror $(FORMATTED)

lint-scripts: lint-tools
	shellcheck -x $(SCRIPTS)

lint-manuals: lint-tools
	mandoc -Tlint -Wwarning man/*

# Open MPI's handles are casts through void *. The MPI test has steps of one signature, small constants, and
# more ways to complete a request than the analyser knows.
tidy/runtime/mpi/%: TIDY_FLAGS := --checks=-bugprone-casting-through-void
tidy/tests/mpi/%: TIDY_FLAGS := '--checks=-bugprone-casting-*,-misc-unused-*,-*-implicit-widening-*,-*.MPI-Checker'

# The analyser's default budget for a function makes it a quarter of CI's time. ANALYSER_NODES=225000 restores it.
ANALYSER_NODES ?= 50000

$(TIDIED): tidy/%: lint-tools
	clang-tidy-22 --quiet $(TIDY_FLAGS) $* -- -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_NODES) \
	  $(LANGUAGE) -Iruntime/gmac/include $(ADSMCC_DEFINES) $(if $(filter tests/% samples/%,$*),-std=gnu11 -w) \
	  $(if $(findstring /mpi/,$*),$(patsubst -I%,-isystem%,$(filter -I%,$(shell mpicc -show))))

format: lint-tools
	clang-format-22 -i $(FORMATTED)
