# make [STATIC=1] [dot dot-cxx dot-fortran with_mpi with_petsc]
# PKG_CONFIG_PATH must name the folder that has mirrored.pc.
VPATH = ../src
FC = gfortran
PACKAGE = mirrored
dot-fortran: PACKAGE = mirrored-fortran
with_mpi: PACKAGE = mirrored-mpi
with_petsc: PACKAGE = mirrored-petsc

MIRRORED_CFLAGS = $(shell pkg-config --cflags $(PACKAGE))
ifdef STATIC
# The linker prefers a shared library, so our archives go by their files' names.
MIRRORED_LIBS = $(patsubst -lmirrored%,-l:libmirrored%.a, \
  $(shell pkg-config --libs $(PACKAGE) && pkg-config --static --libs mirrored))
else
MIRRORED_LIBS = $(shell pkg-config --libs $(PACKAGE)) \
  -Wl,-rpath,$(shell pkg-config --variable=libdir mirrored)
endif

all: dot dot-cxx

%: %.c
	$(CC) $(CFLAGS) $(MIRRORED_CFLAGS) $< -o $@ $(LDFLAGS) $(MIRRORED_LIBS)

%-cxx: %.cpp
	$(CXX) $(CXXFLAGS) $(MIRRORED_CFLAGS) $< -o $@ $(LDFLAGS) $(MIRRORED_LIBS)

%-fortran: %.f90
	$(FC) $(FFLAGS) $(MIRRORED_CFLAGS) $< -o $@ $(LDFLAGS) $(MIRRORED_LIBS)
