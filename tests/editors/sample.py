"""A half-migrated project. Before each fault stand letters whose width differs in UTF-8, UTF-16 and UTF-32."""

CONFIG = """\
[tool.ruff]
exclude = [
    "app/pending.py",
    "app/legacy/**",
]

[tool.ruff.lint]
select = ["F"]
"""
CONFIG_AFTER_MIGRATING_FILE = CONFIG.replace('    "app/pending.py",\n', "")
CONFIG_AFTER_MIGRATING_BATCH = CONFIG.replace('    "app/legacy/**",\n', "")

MISMATCH = """\
from app.log import logger


def report(count):
    logger.info("größe 🙂 数:", count)
"""
MISMATCH_FIXED = MISMATCH.replace('数:"', '数: %s"')

UNUSED_IMPORT = """\
from app.log import logger
import os


def start():
    logger.info("started")
"""
UNUSED_IMPORT_FIXED = UNUSED_IMPORT.replace("import os\n", "")

# Ruff fixes the import and the quotes. It has no safe fix for the variable, so that finding outlives a migration.
PENDING = """\
from vllm.logger import logger
import os


def load(n):
    spare = n
    logger.info('loading')
"""
PENDING_MIGRATED = PENDING.replace("import os\n", "").replace("'", '"')

# A migration leaves the logging bug to a person, though fix-all would mend it.
SAFELY_FIXABLE = """\
import sys
import logging

logging.warning('%d of 100%', 1)
"""

EAGER = 'import logging\n\nn = 3\nlogging.info(f"{n!r}")\nlogging.info(f"{n.real:>8}", exc_info=print())\n'

# The first is the project's old formatter.
HOOKS = """\
repos:
  - repo: local
    hooks:
      - { id: quotes, name: quotes, entry: sed -i s/loading/Loading/, language: system }
      - { id: spare, name: spare, entry: spare =, language: pygrep }
      - id: slow
        name: slow
        entry: sh -c 'touch "$(git rev-parse --git-common-dir)/hanging"; sleep 600'
        language: system
        files: unused
"""

FILES = {
    "pyproject.toml": CONFIG,
    "app/__init__.py": "",
    "app/log.py": 'import logging\n\nlogger = logging.getLogger("app")\n',
    "app/mismatch.py": MISMATCH,
    "app/unused.py": UNUSED_IMPORT,
    "app/pending.py": PENDING,
    "app/legacy/first.py": "size = { 'a':1 }\n",
    "app/legacy/second.py": "size = { 'b':2 }\n",
}
