"""The names of ruff's rules that ours stand in for. A comment may use any name that a rule has had."""

_NAMES = {
    "F501": "percent-format-invalid-syntax percent-format-invalid-format",
    "F502": "percent-format-expected-mapping",
    "F505": "percent-format-missing-argument",
    "F506": "percent-format-mixed-positional-and-named",
    "F507": "percent-format-positional-count-mismatch",
    "F509": "percent-format-unsupported-format-character",
    "F521": "str-format-invalid-syntax string-dot-format-invalid-format",
    "F523": "str-format-unused-positional-arguments string-dot-format-extra-positional-arguments",
    "F524": "str-format-missing-arguments string-dot-format-missing-arguments",
    "F525": "str-format-mixed-placeholder-numbering string-dot-format-mixing-automatic",
    "G001": "logging-str-format logging-string-format",
    "G002": "logging-percent-format",
    "G003": "logging-string-concat",
    "G004": "logging-f-string",
    "G101": "logging-extra-attr-clash",
    "LOG004": "logging-exception-outside-except-handler log-exception-outside-except-handler",
    "LOG014": "logging-exc-info-outside-except-handler exc-info-outside-except-handler",
    "PLE1205": "logging-too-many-arguments logging-too-many-args",
    "PLE1206": "logging-too-few-arguments logging-too-few-args",
    "RUF027": "possibly-missing-f-string-prefix missing-f-string-syntax",
    "TID251": "banned-api",
}

RUFF_CODE_BY_NAME = {name: code for code, names in _NAMES.items() for name in names.split()}
