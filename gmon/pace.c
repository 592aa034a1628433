#include "gmon/pace.h"

struct mcx_pace mcx_pace;
