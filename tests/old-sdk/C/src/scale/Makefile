EXECUTABLE := scale
CUFILES_sm_13 := scale.cu
CCFILES := reference.cpp

include ../../common/common.mk
