# Steps that read the code.

step_roxygen() {
  copy_checkout "$scratch"
  quietly make -C "$scratch" document
  diff -ru man "$scratch/man"
  diff -u NAMESPACE "$scratch/NAMESPACE"
}

step_lint_r() {
  tools/with-bagwise Rscript tools/lint.R
}

step_lint_c() {
  local r_headers
  r_headers=$(Rscript -e 'cat(R.home("include"))')
  find src tools -name '*.[ch]' -exec clang-format --dry-run --Werror {} +
  find src tools -name '*.c' -print0 |
    xargs -0 -P 2 -I {} clang-tidy --quiet {} -- -std=gnu99 -Isrc \
      -isystem "$r_headers" -Wall -Wextra -Wpedantic -Wshadow 2>&1 |
    { grep -v 'warnings\? generated' || true; }
}

step_layers() {
  # Without R's include path, the preprocessor cannot find a header of R.
  local headers
  headers=$(gcc -MM src/core/*.c src/core/*.h)
  if grep -E '\.\./' <<<"$headers"; then
    echo "src/core includes a header from outside it."
    return 1
  fi
  Rscript tools/check-layers.R
}
