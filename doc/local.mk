dist_man_MANS += doc/mcountx.3 doc/mcountx.7 doc/mcountx-report.1
dist_doc_DATA += \
	doc/NEWS \
	doc/benchmarks.md \
	doc/example.c \
	doc/file-format.md \
	doc/flame-graph.png \
	doc/guide.md \
	doc/internals.md \
	doc/limits.md \
	doc/parallel.md \
	doc/porting.md \
	doc/recipes.md \
	doc/testing.md
