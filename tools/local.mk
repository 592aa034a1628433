include tools/common/local.mk
include tools/check/local.mk
include tools/report/local.mk
