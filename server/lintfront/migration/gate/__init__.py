"""The gate: what a change adds to the findings of a full check, and what it stops CI from enforcing."""
