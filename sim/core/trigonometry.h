/* A sine and a cosine for little more than the price of one. */
#ifndef RUNPROOF_CORE_TRIGONOMETRY_H
#define RUNPROOF_CORE_TRIGONOMETRY_H

#include "runproof/math.h"

typedef struct rp__sin_cos {
    float sine, cosine;
} rp__sin_cos;

rp__sin_cos rp__sin_cos_of(float angle);

#endif
