dist_doc_DATA += doc/benchmarks.md
dist_doc_DATA += doc/file-format.md
dist_man_MANS += doc/mcountx-report.1
dist_doc_DATA += doc/recipes.md doc/flame-graph.png
dist_doc_DATA += doc/porting.md
