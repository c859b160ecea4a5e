template:
  bootstrap: 5

reference:
- title: Bag a model
  contents:
  - bag
  - predict.bagwise_fit
  - add_members
- title: Look at a fit
  contents:
  - bagwise_fit
  - summary.bagwise_fit
  - oob_error
  - var_importance
  - inbag
  - bagwise-tree
- title: Learners
  desc: What each member is.
  contents:
  - learner_tree
  - starts_with("learner")
- title: Bag a statistic
  contents:
  - bag_statistic
  - plot.bagwise_statistic
- title: Choose the sampling and the size
  contents:
  - describe_sampling
  - compare_sampling
  - tune_fraction
  - starts_with("ensemble_")
- title: See why bagging works
  contents:
  - starts_with("sim_")
  - starts_with("decompose_")
  - matches("paper")
- title: Use with other packages
  contents:
  - bag_parsnip
  - bagwise_tidiers
- title: Background
  contents:
  - starts_with("bagwise-")
  - -matches("^bagwise-tree$")
