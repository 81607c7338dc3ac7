;;; act-on-finding.el --- Drive Eglot in a batch run  -*- lexical-binding: t -*-

(require 'cl-lib)
(require 'eglot)
(require 'json)

(defun act-on-finding (title)
  "Take the action starting with TITLE on the current buffer's first finding, and save all.
Print the finding's message and what it underlines, as JSON."
  ;; By default Eglot waits only three seconds, which a loaded machine can exceed.
  (let ((eglot-sync-connect t))
    (apply #'eglot (eglot--guess-contact)))
  ;; A batch run has no idle time, and so never starts a check by itself.
  (flymake-start)
  (while (not (flymake-diagnostics))
    (accept-process-output nil 0.1))
  (let* ((finding (car (flymake-diagnostics)))
         (start (flymake-diagnostic-beg finding))
         (end (flymake-diagnostic-end finding)))
    (princ (json-encode `((message . ,(flymake-diagnostic-text finding))
                          (underlined . ,(buffer-substring-no-properties start end)))))
    ;; Stands in for a person at the keyboard.
    (cl-letf ((last-nonmenu-event ?\r)
              ((symbol-function 'y-or-n-p) (lambda (_prompt) t))
              ((symbol-function 'completing-read) (lambda (_prompt menu &rest _) (car (all-completions title menu)))))
      (eglot-code-actions start end nil t)))
  (save-some-buffers t)
  (eglot-shutdown (eglot-current-server)))
