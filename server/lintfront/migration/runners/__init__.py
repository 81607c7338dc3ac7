"""Adding ruff to the commands and requirements of hooks, task runners and workflows, and taking old tools out."""
