# A mock of the old SDK's shared rules, with each thing in them that today's tools refuse.
CUDA_INSTALL_PATH ?= /usr/local/cuda
NVCC := $(CUDA_INSTALL_PATH)/bin/nvcc
CXX := g++
SM_VERSIONS := 10 13
GENCODE := -gencode=arch=compute_10,code=\"sm_10,compute_10\" -gencode arch=compute_20,code=sm_20
FLAGS := -m32 -I../../common/inc -I$(CUDA_INSTALL_PATH)/include

ifeq ($(emu),1)
  NVCCFLAGS += -deviceemu
  CXXFLAGS += -D__DEVICE_EMULATION__
  LIB := -lcudartemu
else
  LIB := -lcudart
endif
LIB += -L$(CUDA_INSTALL_PATH)/lib64 -lcutil_i386 -lshrutil_$(shell uname -m)
OBJS := $(CCFILES:%=%.o)

define for_version
OBJS += $(CUFILES_sm_$(1):%=%.$(1).o)
%.cu.$(1).o: %.cu
	$(NVCC) -gencode=arch=compute_$(1),code=sm_$(1) $(GENCODE) $(NVCCFLAGS) $(FLAGS) -c $$< -o $$@
endef
$(foreach version,$(SM_VERSIONS),$(eval $(call for_version,$(version))))

$(EXECUTABLE): $(OBJS)
	$(CXX) -m32 -o $@ $^ $(LIB)

%.cpp.o: %.cpp
	$(CXX) $(CXXFLAGS) $(FLAGS) -c $< -o $@
