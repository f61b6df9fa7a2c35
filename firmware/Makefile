# `make` builds the library, and `make check` runs the test vectors. For a board, name its compilers:
#   make clean all CC=arm-none-eabi-gcc CXX=arm-none-eabi-g++ AR=arm-none-eabi-ar TARGET_ARCH='-mcpu=cortex-m3 -mthumb'

CFLAGS ?= -Os -Wall -Wextra
CXXFLAGS ?= -Os -Wall -Wextra
# With a section for each node's settings, a linker that is given --gc-sections leaves out the other nodes'.
override CFLAGS += -std=c11 -ffunction-sections -fdata-sections
override CXXFLAGS += -std=c++20 -ffunction-sections -fdata-sections -fno-exceptions -fno-rtti \
                     -Wno-missing-field-initializers -Wno-psabi -Iinclude

all: libgapsim_node.a example.o

libgapsim_node.a: gapsim_node.o gapsim_site.o
	$(AR) rcs $@ $^

run_vectors: run_vectors.o vectors.o libgapsim_node.a
	$(CXX) $(LDFLAGS) $^ -o $@

check: run_vectors
	./run_vectors

objects = gapsim_node.o gapsim_site.o example.o run_vectors.o vectors.o
$(objects): $(wildcard *.h *.hpp include/gapsim/node/*.hpp include/gapsim/node/rules/*.hpp)

clean:
	$(RM) $(objects) libgapsim_node.a run_vectors

.PHONY: all check clean
