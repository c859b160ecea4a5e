#ifndef BAGWISE_MOMENTS_H
#define BAGWISE_MOMENTS_H

#include "resample.h"

// Each column's mean and sample variance in each bag, over the values that are
// present: columns x bags, and 0 where they do not exist. Also each bag's size.
Status column_moments(const double *x, size_t columns, const Bag *bags,
                      size_t count, double *mean, double *variance,
                      double *size, const Runner *runner);

#endif
