# Needs only R and a compiler; `make bench` also needs micromamba.
RSCRIPT ?= Rscript
SUITE ?= all
CASES ?=

.PHONY: help install demo test document lint site bench

help:
	@echo 'make demo      install the package and bag a data set'
	@echo 'make test      install what the tests need and run them [TESTS=regex]'
	@echo 'make install   install the package'
	@echo 'make document  rebuild man/ and NAMESPACE'
	@echo 'make lint      run the R and C linters'
	@echo 'make site      build the pkgdown site in docs/'
	@echo 'make bench     time against the peers [SUITE=trees,predict] [CASES=regex]'

install:
	@$(RSCRIPT) tools/install.R

demo: install
	@$(RSCRIPT) tools/demo.R

test:
	@$(RSCRIPT) tools/test.R '$(TESTS)'

document:
	@$(RSCRIPT) -e 'roxygen2::roxygenise()'

lint:
	@.ci/run lint_r lint_c layers

site:
	@tools/with-bagwise $(RSCRIPT) tools/site.R

bench:
	@tools/with-current-r tools/with-bagwise \
	  Rscript bench/run.R --record '$(SUITE)' '$(CASES)'
