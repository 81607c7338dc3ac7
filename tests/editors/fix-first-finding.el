;;; fix-first-finding.el --- Fix the current buffer's first finding, and save  -*- lexical-binding: t -*-

;; Prints the finding's text and what it underlines, as JSON.

(require 'cl-lib)
(require 'eglot)
(require 'json)

(apply #'eglot (eglot--guess-contact))
;; A batch run has no idle time, and so never starts a check by itself.
(flymake-start)
(while (not (flymake-diagnostics))
  (accept-process-output nil 0.1))

(let* ((finding (car (flymake-diagnostics)))
       (start (flymake-diagnostic-beg finding))
       (end (flymake-diagnostic-end finding)))
  (princ (json-encode `((message . ,(flymake-diagnostic-text finding))
                        (underlined . ,(buffer-substring-no-properties start end)))))
  ;; Take the default action, as a person at the keyboard does by pressing RET.
  (cl-letf ((last-nonmenu-event ?\r)
            ((symbol-function 'completing-read) (lambda (&rest arguments) (nth 6 arguments))))
    (eglot-code-actions start end nil t)))

(save-buffer)
(eglot-shutdown (eglot-current-server))
