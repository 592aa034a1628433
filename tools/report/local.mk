bin_PROGRAMS += tools/report/mcountx-report
tools_report_mcountx_report_LDADD = $(tools_libraries)
tools_report_mcountx_report_SOURCES = \
	tools/report/advice.c tools/report/advice.h \
	tools/report/call_target.c tools/report/call_target.h \
	tools/report/callgrind.c \
	tools/report/diff.c tools/report/diff.h \
	tools/report/filter.c tools/report/filter.h \
	tools/report/folded.c \
	tools/report/formats.h \
	tools/report/from_gmon.c tools/report/from_gmon.h \
	tools/report/guess_paths.c tools/report/guess_paths.h \
	tools/report/html.c \
	tools/report/import.c tools/report/import.h \
	tools/report/import_inlined.c \
	tools/report/import_samples.c \
	tools/report/json.c \
	tools/report/linkage.c tools/report/linkage.h \
	tools/report/listing.c tools/report/listing.h \
	tools/report/load.c tools/report/load.h \
	tools/report/main.c \
	tools/report/model.c tools/report/model.h \
	tools/report/module.c tools/report/module.h \
	tools/report/names.c tools/report/names.h \
	tools/report/options.c tools/report/options.h \
	tools/report/output.c tools/report/output.h \
	tools/report/places.c tools/report/places.h \
	tools/report/pprof.c \
	tools/report/printer.c tools/report/printer.h \
	tools/report/progress.c tools/report/progress.h \
	tools/report/report.c tools/report/report.h \
	tools/report/runs.c tools/report/runs.h \
	tools/report/sum_calls.c \
	tools/report/sum_lines.c \
	tools/report/sum_threads.c \
	tools/report/sum_tree.c \
	tools/report/table.c tools/report/table.h \
	tools/report/text.c \
	tools/report/tree_order.c tools/report/tree_order.h \
	tools/report/view_advice.c \
	tools/report/view_flat.c \
	tools/report/view_lines.c \
	tools/report/view_threads.c \
	tools/report/view_tree.c \
	tools/report/views.h

# The HTML report's page is compiled in. The scripts are joined in this order.
report_page = $(srcdir)/tools/report/page
report_scripts = \
	$(report_page)/profile.js $(report_page)/widgets.js $(report_page)/flame.js \
	$(report_page)/source.js $(report_page)/functions.js $(report_page)/overview.js \
	$(report_page)/main.js
report_embedded = tools/report/page.html.inc tools/report/page.css.inc tools/report/page.js.inc
EXTRA_DIST += $(report_page)/page.html $(report_page)/page.css $(report_scripts)
BUILT_SOURCES += $(report_embedded)
CLEANFILES += $(report_embedded)

report_embed = $(AM_V_GEN)$(MKDIR_P) tools/report && od -An -v -tu1 >$@.tmp
report_embed_end = && sed 's/[0-9][0-9]*/&,/g' $@.tmp >$@ && rm $@.tmp
tools/report/page.html.inc: $(report_page)/page.html
	$(report_embed) $(report_page)/page.html $(report_embed_end)
tools/report/page.css.inc: $(report_page)/page.css
	$(report_embed) $(report_page)/page.css $(report_embed_end)
tools/report/page.js.inc: $(report_scripts)
	$(report_embed) $(report_scripts) $(report_embed_end)
