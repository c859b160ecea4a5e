#include "ffi.h"

#include <setjmp.h>

// Holds an interrupt or error while the core joins its threads and frees.
static SEXP paused_jump;

void init_runs(void) {
  paused_jump = R_MakeUnwindCont();
  R_PreserveObject(paused_jump);
}

typedef struct {
  SEXP tick;
  double share_done;
} Progress;

static SEXP attend_to_user(void *data) {
  const Progress *const progress = data;
  R_CheckUserInterrupt();
  if (progress->tick != R_NilValue && progress->share_done > 0) {
    SEXP share = PROTECT(Rf_ScalarReal(progress->share_done));
    SEXP call = PROTECT(Rf_lang2(progress->tick, share));
    Rf_eval(call, R_BaseEnv);
    UNPROTECT(2);
  }
  return R_NilValue;
}

static void pause_jump(void *landing, Rboolean jumping) {
  if (jumping) {
    longjmp(*(jmp_buf *)landing, 1);
  }
}

static bool poll_r(void *tick, double share_done) {
  Progress progress = {tick, share_done};
  jmp_buf landing;
  if (setjmp(landing)) {
    return false;
  }
  R_UnwindProtect(attend_to_user, &progress, pause_jump, &landing, paused_jump);
  return true;
}

Runner new_runner(SEXP threads, SEXP tick) {
  return (Runner){read_count(threads, 1, INT32_MAX), poll_r, tick};
}

static void stop_bagwise(const char *kind, const char *text) {
  SEXP name = PROTECT(Rf_mkString("bagwise"));
  SEXP package = PROTECT(R_FindNamespace(name));
  SEXP r_kind = PROTECT(Rf_mkString(kind));
  SEXP r_text = PROTECT(Rf_mkString(text));
  SEXP call = PROTECT(Rf_lang3(Rf_install("stop_bagwise"), r_kind, r_text));
  Rf_eval(call, package);
  UNPROTECT(5);
}

void stop_on_failure(Status status) {
  switch (status) {
  case STATUS_OK:
    return;
  case STATUS_CANCELLED:
    R_ContinueUnwind(paused_jump);
  case STATUS_NO_MEMORY:
    stop_bagwise("memory", "Memory ran out. Fewer threads, members or rows "
                           "need less of it.");
    break;
  case STATUS_NO_THREAD:
    stop_bagwise("memory", "The system has no room to start a thread.");
    break;
  case STATUS_DAMAGED:
    stop_bagwise("damaged", "The fit is damaged: it was altered or cut short. "
                            "Fit it again.");
    break;
  }
}
