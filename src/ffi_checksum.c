#include "ffi.h"

#include <string.h>

// A checksum of an R value, to notice that a stored fit has changed. It is part
// of the saved format, so it reads only what saveRDS() keeps the same on every
// platform and version of R. It guards against accidents, not forgery.

// For each `place` this maps words one to one, so that changing one word of a
// sum always changes the sum.
static uint64_t scramble(uint64_t word, uint64_t place) {
  word = (word + (place + 1) * 0x9e3779b97f4a7c15u) * 0xd6e8feb86659fd93u;
  return word ^ (word >> 29);
}

static uint64_t sum_doubles(const double *values, size_t length) {
  uint64_t sum = 0;
  for (size_t i = 0; i < length; i++) {
    uint64_t bits;
    memcpy(&bits, values + i, sizeof bits);
    // Round numbers differ in their top bits only, which a product would lose.
    sum += scramble(bits ^ (bits >> 32), i);
  }
  return sum;
}

static uint64_t sum_integers(const int *values, size_t length) {
  uint64_t sum = 0;
  for (size_t i = 0; i < length; i++) {
    sum += scramble((uint32_t)values[i], i);
  }
  return sum;
}

static uint64_t sum_bytes(const Rbyte *bytes, size_t length) {
  uint64_t sum = 0;
  for (size_t i = 0; i < length; i++) {
    sum += scramble(bytes[i], i);
  }
  return sum;
}

// Only ASCII counts, as readRDS() may change the encoding of the rest.
static uint64_t sum_text(SEXP text) {
  uint64_t sum = text == NA_STRING;
  for (const char *letter = CHAR(text); *letter != '\0'; letter++) {
    if ((unsigned char)*letter < 128) {
      sum = scramble(sum, (unsigned char)*letter);
    }
  }
  return sum;
}

static uint64_t sum_value(SEXP value);

static uint64_t sum_contents(SEXP value) {
  uint64_t sum = 0;
  switch (TYPEOF(value)) {
  case REALSXP:
    return sum_doubles(REAL_RO(value), (size_t)XLENGTH(value));
  case INTSXP:
    return sum_integers(INTEGER_RO(value), (size_t)XLENGTH(value));
  case LGLSXP:
    return sum_integers(LOGICAL_RO(value), (size_t)XLENGTH(value));
  case RAWSXP:
    return sum_bytes(RAW(value), (size_t)XLENGTH(value));
  case SYMSXP:
    return sum_text(PRINTNAME(value));
  case STRSXP:
    for (R_xlen_t i = 0; i < XLENGTH(value); i++) {
      sum = scramble(sum, sum_text(STRING_ELT(value, i)));
    }
    return sum;
  case VECSXP:
    for (R_xlen_t i = 0; i < XLENGTH(value); i++) {
      sum = scramble(sum, sum_value(VECTOR_ELT(value, i)));
    }
    return scramble(sum, sum_value(Rf_getAttrib(value, R_NamesSymbol)));
  case LANGSXP:
    for (; TYPEOF(value) == LANGSXP || TYPEOF(value) == LISTSXP;
         value = CDR(value)) {
      sum = scramble(sum, sum_value(CAR(value)));
    }
    return sum;
  default: // Functions and environments may change as they are used.
    return 0;
  }
}

static uint64_t sum_value(SEXP value) {
  R_CheckStack();
  uint64_t sum = scramble(sum_contents(value), (uint64_t)TYPEOF(value));
  if (Rf_isVector(value)) {
    const SEXP attributes[] = {R_ClassSymbol, R_DimSymbol, R_LevelsSymbol};
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
      sum = scramble(sum, sum_value(Rf_getAttrib(value, attributes[i])));
    }
  }
  return sum;
}

// A whole number below 2^52.
SEXP ffi_checksum(SEXP value) {
  return Rf_ScalarReal((double)(sum_value(value) >> 12));
}
