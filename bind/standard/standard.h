/* The features that a state has by default: saving, and following a native reload. */
#ifndef ALBEDO_BIND_STANDARD_STANDARD_H
#define ALBEDO_BIND_STANDARD_STANDARD_H

#include "bind/api/api.h"

extern const state_features alb_standard_features;

#endif
