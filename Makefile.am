ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS)

# Each folder's local.mk adds to these.
bin_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
dist_man_MANS =
dist_doc_DATA = README
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
TESTS =

include gmon/local.mk
include libmcount/local.mk
include tools/local.mk
include tests/local.mk
include doc/local.mk
