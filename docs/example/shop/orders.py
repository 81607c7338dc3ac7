"""Migrated: ruff's rules and the logging rules both apply."""

import json

from shop.logs import logger


def ship(order, depot):
    logger.info("order %s leaves depot %s", order)
    return {"order": order, "depot": depot}
