# Steps that run the C code under sanitizers and on other platforms.

undefined=undefined,float-cast-overflow
checked=(-g -O1 -fno-omit-frame-pointer -fno-sanitize-recover=all)
driver_sources=(src/core/*.c tools/core/{scenario,exercise_trees}.c)

# build_driver PROGRAM COMPILER FLAGS...
build_driver() {
  "${@:2}" -Isrc -pthread -o "$scratch/$1" "${driver_sources[@]}" \
    tools/core/{drive,exercise_learners,faults}.c -lm \
    -Wl,--wrap=malloc,--wrap=pthread_create,--wrap=pthread_cond_timedwait
}

# drive PROGRAM ARGUMENTS...; a failure shows the seed that caused it.
drive() {
  echo "$*"
  timeout 600 "$scratch/$1" "${@:2}" >"$scratch/log" || {
    tail -n 1 "$scratch/log"
    return 1
  }
}

step_sanitize_core() {
  if grep -nE '\b(malloc|calloc|realloc)\(' --exclude=memory.c src/core/*.[ch]
  then
    echo "The core must allocate through memory.h."
    return 1
  fi
  build_driver address clang "${checked[@]}" -fsanitize=address,$undefined

  # The core starts threads only for large jobs, and the smoothers' time grows
  # with the square of the rows, so each exercise has its own sizes.
  drive address agree 1 200 300
  drive address agree 201 1200 500 trees
  drive address agree 1 6 2000 smoothers
  drive address agree 1 12 100000 trees
  drive address starve 1 20 150
  drive address starve 31 33 8000 trees
  drive address starve 5 8 50000 regressions
  drive address starve 1 2 600 smoothers

  build_driver thread clang "${checked[@]}" -fsanitize=thread
  for program in address thread; do
    drive $program cancel 1 3 12000 trees
    drive $program cancel 5 7 50000 regressions
    drive $program cancel 1 2 700 smoothers
  done
  drive thread agree 1 30 10000 trees
  drive thread agree 1 8 50000 regressions
  drive thread agree 1 8 800 smoothers
}

# FUZZ_SECONDS=600 gives a longer search.
step_fuzz() {
  clang "${checked[@]}" -fsanitize=fuzzer,address,$undefined -Isrc -pthread \
    -o "$scratch/fuzz" "${driver_sources[@]}" tools/core/fuzz_tree.c -lm
  "$scratch/fuzz" -max_total_time="${FUZZ_SECONDS:-30}" -max_len=600 \
    -timeout=20 -artifact_prefix="${TMPDIR:-/tmp}/bagwise-" \
    2>"$scratch/log" || {
    tail -n 60 "$scratch/log"
    return 1
  }
  grep -E 'DONE|^Done' "$scratch/log"
}

# R itself is not instrumented, and never frees some of its memory.
step_sanitize_r() {
  local flags=(-fsanitize="address,$undefined" "${checked[@]}")
  local calling_c='resample|sampling|tree|linear$|smoothers|^predict|importance'
  calling_c+='|oob|^fit|^bag$|jackknife|replicates|input-(new|columns|response)'
  printf '%s = %s\n' CFLAGS "${flags[*]}" LDFLAGS "${flags[0]}" \
    >"$scratch/Makevars"
  copy_checkout "$scratch/source"
  cd "$scratch/source"
  R_MAKEVARS_USER=$scratch/Makevars ASAN_OPTIONS=detect_leaks=0 \
    tools/with-bagwise env LD_PRELOAD="$(gcc -print-file-name=libasan.so)" \
    Rscript tools/run-tests.R "$calling_c"
}

step_gctorture() {
  tools/with-bagwise Rscript tools/gctorture.R
}

step_cross() {
  local flags=(-O2 -Wall -Wextra -Wpedantic -Werror)
  # Apple silicon has clang, and Rtools gcc; each is built in another dialect.
  build_driver x86_64 gcc -std=gnu99 "${flags[@]}"
  build_driver aarch64-gcc aarch64-linux-gnu-gcc -std=gnu2x -static "${flags[@]}"
  build_driver aarch64-clang clang --target=aarch64-linux-gnu -static "${flags[@]}"
  build_driver windows.exe x86_64-w64-mingw32-gcc -static "${flags[@]}"

  x86_64-w64-mingw32-gcc -fsyntax-only "${flags[@]}" \
    -isystem "$(Rscript -e 'cat(R.home("include"))')" src/*.c

  local trees=(agree 1 100 1500 trees)
  "$scratch/x86_64" "${trees[@]}" >"$scratch/expected"
  for program in aarch64-gcc aarch64-clang; do
    qemu-aarch64 "$scratch/$program" "${trees[@]}" | diff "$scratch/expected" -
  done
  echo "aarch64 grows the same $(wc -l <"$scratch/expected") forests."
}
