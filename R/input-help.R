#' How data is read
#'
#' Every function that takes a formula and data, or `x` and `y`, reads them by
#' these rules, and [predict()][predict.bagwise_fit] reads new data in the same
#' way.
#'
#' @section Columns:
#'
#' | Column | Read as |
#' | --- | --- |
#' | Integer, double, `integer64`, labelled | Numbers |
#' | `Date`, `POSIXct`, `POSIXlt`, `difftime` | Numbers, in the training units |
#' | Text such as `"2024-12-31"` | A `Date` |
#' | Other text, factor, logical | Categories |
#' | Ordered factor | Categories in order |
#' | Numeric matrix | One predictor for each of its columns |
#' | List, complex, raw | An error |
#'
#' Spaces around a label are ignored, and a blank label is missing. In a column
#' of one value and gaps, such as `"yes"` or blank, the gaps count as a second
#' value. The level that [addNA()] makes is a category. Text is sorted by code
#' point, so a fit is the same in every locale. A missing predictor never costs
#' a row. Rows with a missing response are left out, with a message, and so are
#' rows of weight 0, without one.
#'
#' @section Formulas:
#'
#' * `.` stands for every column except the response, the columns named as
#'   `weights` or `groups`, blank columns, and identifiers: categories with
#'   another label in each of over 20 rows, and the row numbers that
#'   [write.csv()] saves. Add one back with `+`.
#' * The `x, y` call leaves out the same columns, and refuses a column of `x`
#'   that equals `y`.
#' * A call, such as `as.integer(g)`, sees text and levels as you gave them.
#' * Predictors come from `data`. Constants and functions may come from the
#'   workspace, and the fit keeps its own copy of them.
#' * Terms such as `scale(x)`, `poly(x, 2)`, `cut(x, 3)` and `I(x - mean(x))`
#'   keep the constants of the training rows. A term that needs the other rows,
#'   such as `rank(x)` or `cumsum(x)`, is an error.
#' * Interactions matter to [learner_linear()] and to R models. The other
#'   learners use their variables. `offset()` needs an R model that takes it.
#'
#' @section New data:
#'
#' Columns are matched by name, or by position if the training columns had no
#' names. Categories are matched by label, and one that training never saw is
#' treated as missing, with a warning. An absent column, or one that has changed
#' type, is an error.
#'
#' @section Files from spreadsheets:
#'
#' These get an error that says what to do:
#'
#' * text that is mostly numbers (`"1,5"`, `"12%"`, one `"n/a"`), or dates in
#'   another form than year-month-day;
#' * labels that differ only in letter case, or a class such as `"#N/A"`;
#' * a file read with the wrong separator or encoding, or with a title above
#'   its header;
#' * a last row that is a total or a note.
#'
#' To say that text holds categories as it stands, make it a factor. The first
#' two then give a warning at most.
#'
#' @seealso [bagwise-limits] for the largest tables.
#' @name bagwise-data
NULL
