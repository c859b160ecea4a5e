# Steps that build, install and check the R package.

step_tests() {
  copy_checkout "$scratch"
  make --no-print-directory -C "$scratch" test
}

# From the README's command, from the tarball and from a git URL, each into an
# empty library, and the last two run away from the checkout.
step_installs() {
  mkdir "$scratch"/{demo,tarball,git}
  copy_checkout "$scratch/source"
  build_tarball
  cd "$scratch"
  git -C source init --quiet
  git -C source add .
  git -C source -c user.name=ci -c user.email=ci@example.org commit -qm Copy

  R_LIBS=$scratch/demo R_LIBS_SITE=NULL R_LIBS_USER=NULL \
    quietly make -C source demo
  quietly R CMD INSTALL -l tarball "$work"/bagwise_*.tar.gz
  R_LIBS=$scratch/git quietly Rscript -e \
    "remotes::install_git('file://$scratch/source', git = 'external')"
  for library in demo tarball git; do
    Rscript -e "library(bagwise, lib.loc = '$library')" -e 'set.seed(1)' \
      -e 'stopifnot(oob_error(bag(mpg ~ ., mtcars)) < var(mtcars$mpg) / 2)'
  done
}

# Runs R CMD check --as-cran with the R that "$@" starts, and fails on any
# error, warning or note. The look-ups that need the internet are off.
check_as_cran() {
  export _R_CHECK_CRAN_INCOMING_=true _R_CHECK_CRAN_INCOMING_REMOTE_=false
  export _R_CHECK_SYSTEM_CLOCK_=false _R_CHECK_TESTS_NLINES_=60
  export _R_CHECK_RD_VALIDATE_RD2HTML_=false R_RD4PDF=times,hyper
  R_PROFILE_USER=$PWD/tools/offline-profile.R \
    "$@" CMD check --as-cran --output="$scratch" "$work"/bagwise_*.tar.gz
  Rscript tools/check-notes.R "$scratch/bagwise.Rcheck/00check.log"
}

# Debian's R with clang, and with only testthat and the vignette builders.
step_check_oldest() {
  build_tarball
  Rscript tools/minimal-library.R "$scratch/library"
  printf 'CC = clang\nCFLAGS = -O2 -Wall -pedantic\n' >"$scratch/Makevars"
  touch "$scratch/Renviron"
  export R_MAKEVARS_USER=$scratch/Makevars R_ENVIRON=$scratch/Renviron
  export R_LIBS=$scratch/library R_LIBS_SITE=$scratch/library R_LIBS_USER=NULL
  export _R_CHECK_FORCE_SUGGESTS_=false
  check_as_cran R
}

# conda-forge's current R with gcc, and with every suggested package.
step_check_current() {
  build_tarball
  quietly tools/with-current-r Rscript -e 'source("tools/libraries.R")' \
    -e 'stopifnot(length(install_missing(suggested_packages())) == 0)'
  printf 'CFLAGS = -O2 -Wall -pedantic\n' >"$scratch/Makevars"
  export R_MAKEVARS_USER=$scratch/Makevars
  check_as_cran tools/with-current-r R
  # CRAN skips the slow tidymodels tests, and Debian lacks their packages.
  tools/with-current-r env R_LIBS="$scratch/bagwise.Rcheck" \
    Rscript tools/run-tests.R parsnip
}

# With no network, which the site must not need. A vignette starts local workers.
step_site() {
  copy_checkout "$scratch"
  cd "$scratch"
  quietly unshare --map-root-user --net sh -c 'ip link set lo up && make site'
  test -s "$scratch/docs/reference/index.html"
}
