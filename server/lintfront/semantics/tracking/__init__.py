"""Recording what each answer was read from, so that a change drops only the answers it affects."""
