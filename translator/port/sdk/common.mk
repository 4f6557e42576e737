# Stands in for the old SDK's shared rules, for an example that was converted without them. The program goes
# into bin/ in the example's own folder. emu=1, dbg=1 and verbose=1 work as they did.
ADSMCC ?= adsmcc
NVCC := $(ADSMCC)
ROOTOBJDIR ?= obj
BINDIR ?= bin/linux

when = $(if $(filter 1,$(strip $($(1)))),$(2),$(3))
VERBOSE := $(call when,verbose,,@)
BINSUBDIR := $(call when,emu,emu)$(call when,dbg,debug,release)
OBJDIR := $(ROOTOBJDIR)/$(BINSUBDIR)
TARGETDIR := $(BINDIR)/$(BINSUBDIR)
TARGET := $(TARGETDIR)/$(strip $(EXECUTABLE))

COMMONFLAGS += -I. $(INCLUDES) -DUNIX $(call when,dbg,-g -D_DEBUG,-O2) $(call when,emu,-deviceemu -D__DEVICE_EMULATION__)
# Code of that time often reads one type through another.
COMMONFLAGS += -Xcompiler -fno-strict-aliasing
NVCCFLAGS += $(GENCODE_ARCH) $(CUDACCFLAGS) $(call when,dbg,-G) $(call when,fastmath,-use_fast_math) \
             $(maxregisters:%=-maxrregcount=%)
LIB += $(call when,USEDRVAPI,-lcuda) $(call when,USECUBLAS,-lcublas) $(call when,USECUFFT,-lcufft) \
       $(call when,USECURAND,-lcurand) $(call when,USECUSPARSE,-lcusparse) \
       $(call when,USEGLLIB,-lGL -lGLU -lGLEW) $(call when,USEGLUT,-lglut)
LINKLINE = $(NVCC) $(call when,emu,-deviceemu) -o $(TARGET) $(OBJS) $(LIB)

# CUFILES_sm_13 and its kin name files that needed more than the first GPUs had.
SOURCES := $(foreach list,$(sort $(filter CUFILES_sm_%,$(.VARIABLES))) CUFILES CCFILES CFILES,$($(list)))
OBJS += $(patsubst %,$(OBJDIR)/%.o,$(notdir $(SOURCES)))
MODULES := $(patsubst %.cu,$(SRCDIR)data/%.ptx,$(notdir $(PTXFILES))) \
           $(patsubst %.cu,$(SRCDIR)data/%.cubin,$(notdir $(CUBINFILES)))

$(TARGET): $(OBJS) $(MODULES)
	@mkdir -p $(@D)
	$(VERBOSE)$(LINKLINE)

$(OBJDIR)/%.cu.o: $(SRCDIR)%.cu $(CU_DEPS)
	@mkdir -p $(@D)
	$(VERBOSE)$(NVCC) $(NVCCFLAGS) $(COMMONFLAGS) -c $< -o $@

$(OBJDIR)/%.cpp.o: $(SRCDIR)%.cpp $(C_DEPS)
	@mkdir -p $(@D)
	$(VERBOSE)$(NVCC) $(addprefix -Xcompiler=,$(CXXFLAGS)) $(COMMONFLAGS) -c $< -o $@

$(OBJDIR)/%.c.o: $(SRCDIR)%.c $(C_DEPS)
	@mkdir -p $(@D)
	$(VERBOSE)$(NVCC) $(addprefix -Xcompiler=,$(CFLAGS)) $(COMMONFLAGS) -c $< -o $@

$(SRCDIR)data/%.ptx: $(SRCDIR)%.cu
	@mkdir -p $(@D)
	$(VERBOSE)$(NVCC) $(NVCCFLAGS) $(COMMONFLAGS) -ptx $< -o $@

$(SRCDIR)data/%.cubin: $(SRCDIR)%.cu
	@mkdir -p $(@D)
	$(VERBOSE)$(NVCC) $(NVCCFLAGS) $(COMMONFLAGS) -cubin $< -o $@

.PHONY: clean clobber
clean clobber:
	$(VERBOSE)rm -f $(OBJS) $(MODULES) $(TARGET)
