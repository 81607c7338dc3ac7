;;; lintfront.el --- Lintfront as Eglot's server for Python  -*- lexical-binding: t -*-

;;; Commentary:

;; Load this file, then run `M-x eglot' in a Python buffer.

;;; Code:

(defvar eglot-server-programs)

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((python-mode python-ts-mode) "lintfront" "server")))

(provide 'lintfront)

;;; lintfront.el ends here
