# What the steps share. Each has a folder $scratch, and all have $work.

debian_packages=(
  r-base-dev r-recommended r-cran-testthat r-cran-roxygen2 r-cran-pkgbuild
  r-cran-lintr r-cran-pkgdown r-cran-remotes r-cran-knitr r-cran-rmarkdown
  r-cran-caret r-cran-data.table r-cran-future.apply r-cran-generics
  r-cran-mlbench r-cran-modeldata r-cran-randomforest r-cran-ranger
  git iproute2 pandoc qpdf texinfo texlive-latex-base texlive-latex-recommended
  texlive-fonts-recommended
  clang clang-format clang-tidy libclang-rt-dev
  gcc-mingw-w64-x86-64-win32 gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  qemu-user
)

# Shows a command's output only if it fails.
quietly() {
  local log
  log=$(mktemp -p "$work")
  "$@" >"$log" 2>&1 || {
    cat "$log"
    return 1
  }
}

install_debian_packages() {
  local package missing=() as_root=()
  for package in "${debian_packages[@]}"; do
    dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  quietly "${as_root[@]}" apt-get update &&
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install --yes --no-install-recommends "${missing[@]}"
}

# Copies the project's files, committed or not, without what git ignores.
copy_checkout() {
  mkdir -p "$1"
  git ls-files -z --cached --others --exclude-standard |
    tar --null --ignore-failed-read -T - -cf - | tar -C "$1" -xf -
}

# Builds $work/bagwise_VERSION.tar.gz, with its vignettes, once for all steps.
build_tarball() {
  if ! compgen -G "$work/bagwise_*.tar.gz" >/dev/null; then
    copy_checkout "$work/source"
    (cd "$work" && quietly R CMD build source)
  fi
}
