#include "upshot/status.h"
